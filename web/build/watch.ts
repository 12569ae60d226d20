import { type FSWatcher, readdirSync, watch } from "node:fs";
import { join, posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// Saving a file in an editor emits several events.
const debounceMilliseconds = 40;
// Editors' swap, backup and lock files.
const temporaryFilePattern = /^[.#]|~$|\.(swp|tmp|new)$|^\d+$/;

/**
 * Yields an empty list, and then each batch of changed paths under `directories`, relative to
 * `baseDirectory`. Changes made while the consumer is busy are in the next batch.
 */
export async function* watchDirectories(
  baseDirectory: string,
  directories: string[],
): AsyncGenerator<string[]> {
  const changedPaths = new Set<string>();
  let notifyConsumer = () => {};
  let watchers: FSWatcher[] = [];

  // Node 20's recursive watcher on Linux follows inodes, and so loses a file that a save replaces.
  function watchTree(directory: string): FSWatcher[] {
    const absolutePath = join(baseDirectory, directory);
    const watcher = watch(absolutePath, (_, fileName) => {
      if (!fileName || temporaryFilePattern.test(fileName)) return;
      changedPaths.add(posix.join(directory, fileName));
      notifyConsumer();
    });
    const subtreeWatchers = readdirSync(absolutePath, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .flatMap(({ name }) => watchTree(posix.join(directory, name)));
    return [watcher, ...subtreeWatchers];
  }

  try {
    for (;;) {
      // Directories may have been added. The new watchers start first, so no event is lost.
      const previousWatchers = watchers;
      watchers = directories.flatMap(watchTree);
      for (const watcher of previousWatchers) watcher.close();

      const batch = [...changedPaths];
      changedPaths.clear();
      yield batch;
      if (changedPaths.size === 0) await new Promise<void>((resolve) => (notifyConsumer = resolve));
      await sleep(debounceMilliseconds);
    }
  } finally {
    for (const watcher of watchers) watcher.close();
  }
}
