// Finds the policies among one student's files, within zip archives too.
import { posix } from "node:path";
import { formatFileError, type Submission } from "../../../engine/homework/submission.ts";
import { DocumentError } from "../../../engine/util/errors.ts";
import type { StudentFile } from "./course-sites.ts";
import { listArchive } from "./export-files.ts";
import type { CellLine } from "./notebook.ts";
import { findImportedModules, type PythonModule } from "./python-modules.ts";
import {
  checkSize,
  isArchive,
  isSavedExperiment,
  isSourceFile,
  readSource,
  type SubmittedSource,
} from "./sources.ts";

/** A submitted file that defines a policy to mark. */
export interface Candidate {
  /** Path within the export. */
  path: string;
  /** Path within the student's submission. */
  name: string;
  submission: Submission;
  cellLines?: CellLine[];
  modules: PythonModule[];
  /** The student's other files that the code mentions, named relative to the code's file. */
  dataFiles: StudentFile[];
  /** The student's other .py files, whether or not the policy can import them. */
  pythonFileNames: string[];
}

const maxArchiveBytes = 100e6;
const maxArchiveDepth = 2;
const maxBytesPerStudent = 200e6;
const maxSourceCount = 1000;
const maxCandidateCount = 8;
const maxListedNames = 5;

function formatNameList(names: string[], separator = ", "): string {
  const overflowItems =
    names.length > maxListedNames ? [`${names.length - maxListedNames} more`] : [];
  return [...names.slice(0, maxListedNames), ...overflowItems].join(separator);
}

/** Reads one student's files, and enforces the limits on archive size, depth and total bytes. */
class StudentReader {
  /** Messages for the files that could not be read. */
  readonly errors: string[] = [];
  private remainingBytes = maxBytesPerStudent;

  /** Replaces each archive by its files, as if it were a directory. */
  async expandArchives(files: StudentFile[], depth = 1): Promise<StudentFile[]> {
    const fileLists: StudentFile[][] = [];
    for (const file of files.map((file) => this.limitReads(file))) {
      try {
        fileLists.push(isArchive(file) ? await this.expandArchive(file, depth) : [file]);
      } catch (error) {
        this.errors.push(formatFileError(file.name, error));
      }
    }
    return fileLists.flat();
  }

  private async expandArchive(archive: StudentFile, depth: number): Promise<StudentFile[]> {
    if (depth > maxArchiveDepth)
      throw new DocumentError("", `is nested deeper than the limit of ${maxArchiveDepth} archives`);
    checkSize(archive, maxArchiveBytes);
    const files = (await listArchive(await archive.read()))
      .filter(({ path }) => !path.endsWith("/"))
      .map((file) => ({
        ...file,
        path: `${archive.path}/${file.path}`,
        name: `${archive.name}/${file.path}`,
      }));
    if (files.length === 0) throw new DocumentError("", "is empty");
    return this.expandArchives(files, depth + 1);
  }

  private limitReads(file: StudentFile): StudentFile {
    const readWithinBudget = async () => {
      if (file.size > this.remainingBytes) {
        const limitText = `${maxBytesPerStudent / 1e6} MB for one student's files`;
        throw new DocumentError("", `exceeds the limit of ${limitText}`);
      }
      this.remainingBytes -= file.size;
      return file.read();
    };
    return { ...file, read: readWithinBudget };
  }
}

function createCandidate(
  policySource: SubmittedSource,
  sources: SubmittedSource[],
  files: StudentFile[],
): Candidate[] {
  const { file, submission, cellLines } = policySource;
  if (!submission) return [];
  const modules = isSavedExperiment(file.name) ? [] : findImportedModules(policySource, sources);
  const combinedCode = [submission, ...modules.map(({ source }) => source.submission)]
    .map((moduleSubmission) => moduleSubmission?.code)
    .join("\n");
  const directoryPrefix = file.name.slice(0, -posix.basename(file.name).length);
  const dataFiles = files
    .filter(({ name }) => name.startsWith(directoryPrefix) && !/\.(py|ipynb)$/i.test(name))
    .filter(({ name }) => combinedCode.includes(posix.basename(name)))
    .map((dataFile) => ({ ...dataFile, name: dataFile.name.slice(directoryPrefix.length) }));
  const pythonFileNames = files
    .map(({ name }) => name)
    .filter((name) => name.endsWith(".py") && name !== file.name);
  return [
    {
      path: file.path,
      name: file.name,
      submission,
      cellLines,
      modules,
      dataFiles,
      pythonFileNames,
    },
  ];
}

/** Removes duplicates, and any candidate that another candidate imports, such as a base class. */
function removeRedundantCandidates(candidates: Candidate[]): Candidate[] {
  const importedPaths = new Set(
    candidates.flatMap(({ modules }) => modules.map(({ source }) => source.file.path)),
  );
  const rootCandidates = candidates.filter(({ path }) => !importedPaths.has(path));
  const candidatesByCode = new Map<string, Candidate>();
  for (const candidate of rootCandidates.length > 0 ? rootCandidates : candidates) {
    const { submission, modules } = candidate;
    const key = JSON.stringify([submission, modules.map(({ source }) => source.submission)]);
    if (!candidatesByCode.has(key)) candidatesByCode.set(key, candidate);
  }
  return [...candidatesByCode.values()];
}

/** Returns the files to mark, or the reason why there are none. */
export async function findCandidates(uploads: StudentFile[]): Promise<Candidate[] | string> {
  const reader = new StudentReader();
  const files = await reader.expandArchives(uploads);
  const sourceFiles = files.filter(({ name }) => isSourceFile(name));
  if (sourceFiles.length > maxSourceCount)
    return `There are more than the limit of ${maxSourceCount} source files`;
  const sources: SubmittedSource[] = [];
  for (const file of sourceFiles) sources.push(await readSource(file));

  const readableSources = sources.filter(({ submission }) => submission);
  const policySources = sources.filter(({ hasPolicy }) => hasPolicy);
  // A single file is always run, so that the message reports its syntax error or missing name.
  const selectedSources =
    policySources.length === 0 && sources.length === 1 ? readableSources : policySources;
  const candidates = removeRedundantCandidates(
    selectedSources.flatMap((policySource) => createCandidate(policySource, sources, files)),
  );
  if (candidates.length > maxCandidateCount) {
    const nameListText = formatNameList(candidates.map(({ name }) => name));
    return `More than the limit of ${maxCandidateCount} files define a policy: ${nameListText}`;
  }
  if (candidates.length > 0) return candidates;

  const isSingleFile = uploads.length === 1 && sources[0]?.file.path === uploads[0]?.path;
  const reasons = [
    ...reader.errors,
    ...sources.map(({ file, submission, error }) => {
      if (!submission) return formatFileError(isSingleFile ? "The file" : file.name, error);
      const missingDefinition =
        submission.language === "python" ? "class named Policy" : "function create()";
      return `${file.name} defines no ${missingDefinition}`;
    }),
  ];
  if (reasons.length > 0) return formatNameList(reasons, "; ");
  if (files.length === 0) return "No file was submitted";
  const nameListText = formatNameList(files.map(({ name }) => name));
  return `No .py, .ipynb, .js, .json or .zip file was submitted, only ${nameListText}`;
}
