import { effect } from "@preact/signals";
import { serialiseEnvironment } from "../../engine/experiment/job.ts";
import { makeLink, maxUrlLength, readLink } from "../../engine/link/link.ts";
import { readView } from "../../engine/link/view.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { getLargeTables } from "../../engine/wasm/large-tables.ts";
import { isLongDocument } from "../../engine/workers/validation.ts";
import { getPageUrl } from "../../panels/share/PublicAddress.tsx";
import { getBrowserStore, startAutosave } from "../../state/browser-store.ts";
import { generateId } from "../../state/draft.ts";
import type { Lab, NavigationEntry, NavigationHistory } from "../../state/lab.ts";
import { createInitialSnapshot } from "../../state/lab-snapshot.ts";
import { getCurrentEntry, writeEntry } from "./history-entry.ts";
import { getEmbeddedContent } from "./route.ts";
import { starterExperiment, starterOptions } from "./starter-experiment.ts";

// Safari allows 100 URL changes in 30 seconds.
const writeIntervalMs = 350;
// URL length above which some browsers reject a URL that Chrome accepts.
const maxPortableUrlLength = 1e6;

/**
 * Synchronises a lab with the browser's history. Each entry holds the key of a stored snapshot,
 * which is always current. The entry's URL links to the last valid experiment, and is used only if
 * nothing is stored.
 */
export class AddressBar implements NavigationHistory {
  /** Key of the history entry that the lab is attached to, if any. */
  currentKey?: string;
  /** Previously visited history entries by key, with their undo histories. */
  private readonly visitedEntries = new Map<string, NavigationEntry>();
  /** The experiment that the current URL encodes. */
  private currentLink?: { hash: string; experiment?: object };
  private version = 0;
  private lastWriteTimeMs = Number.NEGATIVE_INFINITY;
  private disposers: (() => void)[] = [];

  constructor(private readonly lab: Lab) {
    lab.navigationHistory = this;
  }

  /**
   * Restores the snapshot stored under `key`, or else opens the URL's experiment, and then tracks
   * the lab's changes.
   */
  async restoreSnapshot(key = generateId()): Promise<void> {
    this.detachEntry();
    const { lab } = this;
    const { hash } = location;
    const startVersion = this.version;
    writeEntry({ key });
    try {
      const storedEntry = this.visitedEntries.get(key) ?? (await this.loadStoredEntry(key, hash));
      const entry = storedEntry ?? (await this.openEntryFromUrl(hash));
      if (startVersion !== this.version) return;
      lab.restoreEntry(entry);
      lab.runner.setHidden(false);
      this.currentLink = { hash, experiment: storedEntry ? undefined : entry.snapshot.draft };
    } catch (error) {
      if (startVersion !== this.version) return;
      lab.setFailure("This link cannot be opened", getErrorMessage(error));
    }
    this.attach(key);
  }

  /** True if `hash` is the lab's current URL fragment, entered again. */
  isShowing(hash: string): boolean {
    return this.currentKey !== undefined && hash === this.currentLink?.hash;
  }

  /** Detaches the lab from the current entry before a navigation. */
  detachEntry(): void {
    this.version++;
    const { navigationEntry, failure } = this.lab;
    if (this.currentKey && navigationEntry && !failure.peek())
      this.visitedEntries.set(this.currentKey, navigationEntry);
    this.currentKey = undefined;
    for (const dispose of this.disposers.splice(0)) dispose();
  }

  push(entry: NavigationEntry, isPoint: boolean): void {
    this.detachEntry();
    const key = generateId();
    writeEntry({ key, isPoint }, undefined, true);
    this.lab.restoreEntry(entry);
    this.attach(key);
  }

  goBack(): boolean {
    if (!getCurrentEntry()?.isPoint) return false;
    history.back();
    return true;
  }

  private async loadStoredEntry(key: string, hash: string): Promise<NavigationEntry | undefined> {
    try {
      const snapshot = await getBrowserStore().load(key, this.lab.engine);
      return snapshot && { snapshot };
    } catch (error) {
      if (hash.length > 1) return undefined;
      throw error;
    }
  }

  private async openEntryFromUrl(hash: string): Promise<NavigationEntry> {
    if (hash.length > 1) {
      const { document, view } = await readLink(hash);
      return {
        snapshot: createInitialSnapshot(await this.lab.validateDocument(document), { view }),
      };
    }
    const embeddedContent = getEmbeddedContent();
    const options = embeddedContent
      ? { view: readView(embeddedContent.view), isUserOwned: false }
      : starterOptions;
    return {
      snapshot: createInitialSnapshot(
        await this.lab.validateDocument(embeddedContent?.experiment ?? starterExperiment),
        options,
      ),
    };
  }

  private attach(key: string): void {
    const { lab } = this;
    this.currentKey = key;
    this.disposers = [
      startAutosave(lab, key, true, () => lab.draft.peek() !== this.currentLink?.experiment),
      effect(() => this.onChange()),
    ];
  }

  private onChange(): void {
    const changeVersion = ++this.version;
    const validatedExperiment = this.lab.validated.value;
    if (!validatedExperiment || this.lab.failure.value) return;
    const { experiment } = validatedExperiment;
    document.title = experiment.title ? `${experiment.title} · Regret Lab` : "Regret Lab";
    const view = this.lab.view.value;
    const updateUrl = () =>
      changeVersion === this.version &&
      makeLink("", experiment, view)
        .catch(() => "")
        .then((hash) => this.writeUrl(changeVersion, hash, experiment));
    // The URL of a large table or long document is slow to encode and write, so it is debounced by
    // `writeIntervalMs`.
    if (
      getLargeTables(experiment).length > 0 ||
      isLongDocument(serialiseEnvironment(validatedExperiment))
    )
      setTimeout(updateUrl, writeIntervalMs);
    else updateUrl();
  }

  /**
   * If the experiment is too large for a URL, the fragment is cleared, so that it is never stale.
   */
  private writeUrl(changeVersion: number, link: string, experiment: object): void {
    // The popstate event fires shortly after a navigation, and the new entry must not be
    // overwritten before then.
    if (changeVersion !== this.version || getCurrentEntry()?.key !== this.currentKey) return;
    const delayMs = this.lastWriteTimeMs + writeIntervalMs - performance.now();
    if (delayMs > 0) {
      setTimeout(() => this.writeUrl(changeVersion, link, experiment), delayMs);
      return;
    }
    this.lastWriteTimeMs = performance.now();
    const url = getPageUrl() + link;
    if (link && url.length <= maxUrlLength && writeEntry({}, url))
      this.currentLink = { hash: link, experiment };
    else if ((!link || link.length > maxPortableUrlLength) && writeEntry({}, getPageUrl()))
      this.currentLink = { hash: "" };
  }
}
