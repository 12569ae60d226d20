// Reads one file that may hold a policy: Python, JavaScript, a notebook or a saved experiment.
import { checkFileSize, decodeFile } from "../../../engine/experiment/document-file.ts";
import {
  checkCodeSize,
  readCode,
  readSavedSubmission,
  type Submission,
} from "../../../engine/homework/submission.ts";
import { DocumentError } from "../../../engine/util/errors.ts";
import type { StudentFile } from "./course-sites.ts";
import { type CellLine, extractPolicy } from "./notebook.ts";
import { removeUnusedPlotImports } from "./python-imports.ts";

export interface SubmittedSource {
  file: StudentFile;
  /** Undefined if the file could not be read, and then `error` has the cause. */
  submission?: Submission;
  error?: unknown;
  /** An empty file is not a policy, but it is a valid module. */
  isEmpty?: boolean;
  hasPolicy: boolean;
  /** For a notebook, the origin of each line of the code. */
  cellLines?: CellLine[];
}

const maxNotebookBytes = 50e6;

const policyPatterns = {
  python: /^[ \t]*(?:class|def)\s+Policy\b|^Policy\s*[:=]|^from\s.*\bas\s+Policy\b/m,
  javascript: /\bfunction\s+create\b|\bcreate\s*=/,
};

export const isSourceFile = (name: string) => /\.(py|js|ipynb|json)$/i.test(name);
export const isArchive = ({ name }: { name: string }) => /\.zip$/i.test(name);
/** The code of a saved experiment never leaves the sandbox. */
export const isSavedExperiment = (name: string) => /\.json$/i.test(name);

export function checkSize({ size }: { size: number }, maxBytes: number): void {
  if (size > maxBytes)
    throw new DocumentError("", `is larger than the limit of ${maxBytes / 1e6} MB`);
}

export async function readSource(file: StudentFile): Promise<SubmittedSource> {
  try {
    if (isSavedExperiment(file.name)) {
      checkFileSize(file.size);
      return { file, submission: readSavedSubmission(await file.read()), hasPolicy: true };
    }
    if (/\.ipynb$/i.test(file.name)) {
      checkSize(file, maxNotebookBytes);
      const { code, cellLines } = extractPolicy(decodeFile(await file.read()));
      const submission = readCode("notebook.py", Buffer.from(code));
      return { file, submission, cellLines, hasPolicy: policyPatterns.python.test(code) };
    }
    checkCodeSize(file.size);
    const submission = readCode(file.name, await file.read());
    const hasPolicy = policyPatterns[submission.language].test(submission.code);
    if (hasPolicy && submission.language === "python")
      submission.code = removeUnusedPlotImports(submission.code);
    return { file, submission, hasPolicy };
  } catch (error) {
    const isEmpty = error instanceof DocumentError && error.reason === "is empty";
    return { file, error, isEmpty, hasPolicy: false };
  }
}
