// `regret-lab mark`: writes one row of points for each student.

import { Engine } from "../../engine/engine.ts";
import { checkFileSize, decodeFile } from "../../engine/experiment/document-file.ts";
import {
  type Assignment,
  readAssignment,
  validateAssignment,
} from "../../engine/homework/assignment.ts";
import { formatFileError, maxCodeLength } from "../../engine/homework/submission.ts";
import { makeLink } from "../../engine/link/link.ts";
import { exerciseOptions } from "../../engine/link/options.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { spawnWorker } from "../../engine/workers/spawn-node.ts";
import { createFigureUrl } from "../../panels/share/markup.ts";
import { readBytes, writeStandardOutput } from "./files.ts";
import { type Candidate, findCandidates } from "./marking/candidates.ts";
import type { Student } from "./marking/course-sites.ts";
import { listExport } from "./marking/export-files.ts";
import { Gradebook } from "./marking/gradebook.ts";
import { type MarkingTask, markStudents, type SubmittedProgram } from "./marking/marks.ts";
import { bundleModules } from "./marking/python-modules.ts";
import { PythonWorkspace } from "./marking/python-workspace.ts";
import { formatCsv, formatGradescopeResults } from "./marking/reports.ts";
import { isSavedExperiment } from "./marking/sources.ts";
import { findSingleStudent, findStudents } from "./marking/students.ts";
import { sanitiseText } from "./terminal.ts";
import { InputError, UsageError } from "./usage-error.ts";

interface MarkOptions {
  python?: string;
  gradebook?: string;
  column?: string;
  format?: string;
}

const printNotice = (text: string) => console.error(sanitiseText(text));

async function readValidatedAssignment(assignmentText: string): Promise<Assignment> {
  const assignment = readAssignment(assignmentText);
  const engine = await Engine.start(spawnWorker, 0);
  validateAssignment(assignment, (experiment) => engine.check(experiment));
  return assignment;
}

/**
 * Creates the link for `regret-lab link`. The link reveals every check, so use it only for an
 * assignment that students may see.
 */
export async function createExerciseLink(baseUrl: string, assignmentText: string): Promise<string> {
  return createFigureUrl(
    await makeLink(baseUrl, await readValidatedAssignment(assignmentText)),
    exerciseOptions,
  );
}

function checkOptions({ format = "csv", gradebook, column }: MarkOptions): void {
  if (format !== "csv" && format !== "gradescope")
    throw new UsageError(`--format must be csv or gradescope, not "${format}".`);
  if (format === "gradescope" && gradebook !== undefined)
    throw new UsageError("--gradebook cannot be combined with --format gradescope.");
  if (column !== undefined && gradebook === undefined)
    throw new UsageError("--column needs --gradebook.");
}

async function createProgram(
  candidate: Candidate,
  workspace?: PythonWorkspace,
): Promise<SubmittedProgram> {
  const { path, name, submission, cellLines, modules, pythonFileNames } = candidate;
  for (const { source } of modules)
    if (!source.submission && !source.isEmpty)
      throw new Error(formatFileError(source.file.name, source.error));
  if (workspace && submission.language === "python" && !isSavedExperiment(name)) {
    const workspaceSubmission = await workspace.addCandidate(candidate);
    return {
      path,
      name,
      cellLines,
      pythonFileNames,
      submission: workspaceSubmission,
      usesLocalPython: true,
    };
  }
  const code = bundleModules(submission.code, modules);
  if (modules.length > 0 && code.length > maxCodeLength)
    throw new Error(`with its modules, it exceeds the limit of ${maxCodeLength} characters`);
  return {
    path,
    name,
    cellLines,
    pythonFileNames,
    submission: { ...submission, code },
    usesLocalPython: false,
  };
}

/** Students are read one at a time, so that only one student's archives are in memory. */
async function createTask(student: Student, workspace?: PythonWorkspace): Promise<MarkingTask> {
  const candidates = await findCandidates(student.files);
  if (typeof candidates === "string") return { student, programs: candidates };
  const programs: SubmittedProgram[] = [];
  const errors: string[] = [];
  for (const candidate of candidates) {
    try {
      programs.push(await createProgram(candidate, workspace));
    } catch (error) {
      errors.push(`${candidate.name}: ${getErrorMessage(error)}`);
    }
  }
  return { student, programs: programs.length > 0 ? programs : errors.join("; ") };
}

export async function markSubmissions(
  assignmentPath: string,
  exportPath: string,
  workerCount: number,
  options: MarkOptions,
): Promise<void> {
  checkOptions(options);
  const assignment = await readValidatedAssignment(
    decodeFile(await readBytes(assignmentPath, checkFileSize)),
  );
  const gradebook =
    options.gradebook === undefined
      ? undefined
      : await Gradebook.read(options.gradebook, assignment.title, options.column);
  const inputPaths = [assignmentPath, ...(options.gradebook ? [options.gradebook] : [])];
  const exportFiles = await listExport(exportPath, inputPaths);
  const { students, unmarkedPaths } = await (options.format === "gradescope"
    ? findSingleStudent(exportFiles)
    : findStudents(exportFiles, gradebook?.site));
  if (unmarkedPaths.length > 0) printNotice(`Not marked: ${unmarkedPaths.join(", ")}`);
  if (students.length === 0)
    throw new InputError(`${exportPath} holds no .py, .ipynb, .js, .json or .zip file.`);
  gradebook?.checkStudents(students);

  const workspace =
    options.python === undefined
      ? undefined
      : new PythonWorkspace(options.python, [...inputPaths, exportPath]);
  if (workspace) printNotice(workspace.status);
  const tasks: MarkingTask[] = [];
  for (const student of students) tasks.push(await createTask(student, workspace));
  const localPythonSpawn = workspace?.createSpawn(spawnWorker) ?? spawnWorker;
  const marks = await markStudents(assignment, tasks, workerCount, ({ usesLocalPython }) =>
    usesLocalPython ? localPythonSpawn : spawnWorker,
  );

  if (gradebook) {
    const { text, summary } = gradebook.fillMarks(assignment, marks);
    await writeStandardOutput(text);
    for (const line of summary) printNotice(line);
  } else if (options.format === "gradescope" && marks[0])
    await writeStandardOutput(formatGradescopeResults(assignment, marks[0]));
  else await writeStandardOutput(formatCsv(assignment, marks));
}
