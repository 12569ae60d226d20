// `mark --python`: a temporary directory for each submission's helper modules and data files.
import { mkdtempSync, rmSync } from "node:fs";
import { mkdir, mkdtemp, readdir, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import {
  encodingDeclarationPattern,
  type Submission,
} from "../../../engine/homework/submission.ts";
import type { LocalPythonConfig } from "../../../engine/interpreter/cpython-worker.ts";
import { getErrorMessage } from "../../../engine/util/errors.ts";
import type { WorkerFactory } from "../../../engine/workers/worker-client.ts";
import { checkExecutable, withLocalPython } from "../local-python.ts";
import type { Candidate } from "./candidates.ts";
import { Confinement } from "./confinement.ts";

const maxDataFileBytes = 10e6;

/** The directory is removed when the process exits or is interrupted. */
function createTemporaryDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), "regret-lab-"));
  const removeDirectory = () => rmSync(directory, { recursive: true, force: true });
  process.on("exit", removeDirectory);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      removeDirectory();
      process.kill(process.pid, signal);
    });
  }
  return directory;
}

export class PythonWorkspace {
  /** Message that states whether submissions are confined. */
  readonly status: string;
  private readonly root = createTemporaryDirectory();
  private readonly confinement?: Confinement;
  private readonly files: (Submission & LocalPythonConfig["files"][number])[] = [];

  /** `hiddenPaths` must stay unreadable even where they lie within the Python installation. */
  constructor(
    private readonly python: string,
    hiddenPaths: string[],
  ) {
    checkExecutable(python);
    try {
      this.confinement = new Confinement(python, [...hiddenPaths, this.root]);
      this.status =
        "Python is confined by bubblewrap: a submission has no network, and cannot read the assignment or other submissions.";
    } catch (error) {
      this.status = `Python is not confined, since ${getErrorMessage(error)}. Students' code can use the network and all your files, including the assignment.`;
    }
  }

  /** Returns the submission that selects these files when the engine runs it. */
  async addCandidate({ name, submission, modules, dataFiles }: Candidate): Promise<Submission> {
    const submissionIndex = this.files.length;
    const hostDirectory = await mkdtemp(join(this.root, "submission-"));
    async function writeSubmissionFile(path: string, content: string | Buffer): Promise<void> {
      const targetPath = join(hostDirectory, path);
      if (!targetPath.startsWith(`${hostDirectory}/`))
        throw new Error(`${path} is outside the submission`);
      await mkdir(dirname(targetPath), { recursive: true });
      await writeFile(targetPath, content);
    }
    const fileName = posix.basename(name).replace(/\.ipynb$/i, ".notebook.py");
    await writeSubmissionFile(fileName, submission.code);
    for (const { path, source } of modules)
      await writeSubmissionFile(path, removeEncodingDeclaration(source.submission?.code ?? ""));
    for (const file of dataFiles.filter(({ size }) => size <= maxDataFileBytes)) {
      // Skips an unreadable file, which the code may never open. If opened, Python reports it as
      // missing.
      const content = await file.read().catch(() => undefined);
      if (content) await writeSubmissionFile(file.name, content);
    }

    const directory = this.confinement ? `/submission-${submissionIndex}` : hostDirectory;
    const entryNames = await readdir(hostDirectory);
    const launcher = this.confinement?.createLauncher(directory, hostDirectory, entryNames);
    // Workers identify a file by its code, and two students may differ only in their helpers.
    const isDuplicate = this.files.some(({ code }) => code === submission.code);
    const code = isDuplicate ? `${submission.code}\n# ${submissionIndex}\n` : submission.code;
    this.files.push({ ...submission, code, path: join(directory, fileName), launcher });
    return { ...submission, code };
  }

  /** Returns a Spawn whose workers run the candidates added so far in this interpreter. */
  createSpawn(spawnWorker: WorkerFactory): WorkerFactory {
    return withLocalPython(spawnWorker, this.confinement?.executable ?? this.python, this.files);
  }
}

/** Modules are written as UTF-8, whatever encoding they were submitted in. */
function removeEncodingDeclaration(code: string): string {
  return code.replace(encodingDeclarationPattern, (declaration) =>
    declaration.replace("coding", ""),
  );
}
