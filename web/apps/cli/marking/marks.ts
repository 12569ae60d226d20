// Runs an assignment's checks on each student's policy.
import { Engine } from "../../../engine/engine.ts";
import type { Assignment } from "../../../engine/homework/assignment.ts";
import { gradeSubmission, sumPoints } from "../../../engine/homework/grade.ts";
import type { Submission } from "../../../engine/homework/submission.ts";
import { DocumentError } from "../../../engine/util/errors.ts";
import type { WorkerFactory } from "../../../engine/workers/worker-client.ts";
import { createProgressBar } from "../terminal.ts";
import type { Student } from "./course-sites.ts";
import { type CellLine, mapErrorToNotebook } from "./notebook.ts";
import { explainImportError } from "./python-imports.ts";

/** A candidate in the form that the engine runs. */
export interface SubmittedProgram {
  path: string;
  name: string;
  submission: Submission;
  cellLines?: CellLine[];
  pythonFileNames?: string[];
  /** True if it runs in the interpreter of `--python` instead of the sandbox. */
  usesLocalPython: boolean;
}

export interface MarkingTask {
  student: Student;
  /** The programs to run, or the reason why nothing can be marked. */
  programs: SubmittedProgram[] | string;
}

export interface StudentMarks {
  student: Student;
  /** Path of the marked file, or of the submission if no file was marked. */
  path: string;
  /** One result for each check. `reason` is empty if the check passed or did not run. */
  checks: { points: number; passes: boolean; reason: string }[];
  total: number;
  /** The reason why nothing could be marked. */
  error?: string;
  /** The first error with which the code failed to load, or stopped, in any check. */
  codeError?: string;
  notes: string[];
}

function createZeroMarks({ checks }: Assignment, student: Student, error: string): StudentMarks {
  const checkResults = checks.map(() => ({ points: 0, passes: false, reason: "" }));
  return { student, path: student.path, checks: checkResults, total: 0, error, notes: [] };
}

async function markProgram(
  engine: Engine,
  assignment: Assignment,
  student: Student,
  { path, submission, cellLines = [], pythonFileNames = [] }: SubmittedProgram,
): Promise<StudentMarks> {
  const checks: StudentMarks["checks"] = [];
  let codeError: string | undefined;
  try {
    for (const check of assignment.checks) {
      const { passes, error, claimResults } = await gradeSubmission(engine, check, submission);
      const failureReasons = claimResults.flatMap(({ holds, reason }) => (holds ? [] : [reason]));
      const reason = error
        ? explainImportError(mapErrorToNotebook(error, cellLines), pythonFileNames)
        : failureReasons.join(" ");
      if (error) codeError ??= reason;
      checks.push({ points: passes ? check.points : 0, passes, reason: passes ? "" : reason });
    }
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    const fieldPath = error.path.replace(/^policies\[\d+\]\./, "");
    return { ...createZeroMarks(assignment, student, `Its ${fieldPath} ${error.reason}`), path };
  }
  const total = sumPoints(checks.map(({ points }) => points));
  return { student, path, checks, total, codeError, notes: [] };
}

/** If several files define a policy, returns the marks of the first with the highest total. */
async function markStudent(
  getEngine: (program: SubmittedProgram) => Promise<Engine>,
  assignment: Assignment,
  { student, programs }: MarkingTask,
): Promise<StudentMarks> {
  const notes = student.note ? [student.note] : [];
  if (typeof programs === "string")
    return { ...createZeroMarks(assignment, student, programs), notes };
  const programMarks: StudentMarks[] = [];
  for (const program of programs)
    programMarks.push(await markProgram(await getEngine(program), assignment, student, program));
  if (programMarks.length > 1) {
    const totalDescriptions = programMarks.map(
      ({ total }, index) => `${programs[index]?.name} has ${total}`,
    );
    notes.push(
      `Several files define a policy, and the highest total counts: ${totalDescriptions.join(", ")}`,
    );
  }
  return {
    ...programMarks.reduce((bestMarks, marks) =>
      marks.total > bestMarks.total ? marks : bestMarks,
    ),
    notes,
  };
}

/** Returns marks in the order of `tasks`. Throws if one of the assignment's own policies fails. */
export async function markStudents(
  assignment: Assignment,
  tasks: MarkingTask[],
  workerCount: number,
  getSpawn: (program: SubmittedProgram) => WorkerFactory,
): Promise<StudentMarks[]> {
  const progressBar = createProgressBar(process.stderr);
  const startTimeMs = performance.now();
  const marks: StudentMarks[] = [];
  const taskQueue = tasks.entries();
  let doneCount = 0;
  // Each consumer has its own workers, so that a slow submission does not block other consumers.
  const consumerCount = Math.min(workerCount, tasks.length);
  async function consumeQueue(): Promise<void> {
    const enginesByFactory = new Map<WorkerFactory, Engine>();
    async function getEngine(program: SubmittedProgram): Promise<Engine> {
      const workerFactory = getSpawn(program);
      const engine =
        enginesByFactory.get(workerFactory) ??
        (await Engine.start(workerFactory, Math.floor(workerCount / consumerCount)));
      enginesByFactory.set(workerFactory, engine);
      return engine;
    }
    try {
      for (const [index, task] of taskQueue) {
        marks[index] = await markStudent(getEngine, assignment, task);
        const completedFraction = ++doneCount / tasks.length;
        const elapsedSeconds = (performance.now() - startTimeMs) / 1000;
        progressBar.show({
          share: completedFraction,
          secondsLeft: elapsedSeconds * (1 / completedFraction - 1),
        });
      }
    } catch (error) {
      // Draining the queue stops the other consumers.
      Array.from(taskQueue);
      throw error;
    } finally {
      for (const engine of enginesByFactory.values()) engine.pool.close();
    }
  }
  await Promise.all(Array.from({ length: consumerCount }, consumeQueue)).finally(progressBar.clear);
  return marks;
}
