// The output formats of `mark`.

import type { Assignment } from "../../../engine/homework/assignment.ts";
import { formatCsvRows } from "../../../engine/report/csv.ts";
import { toTerminalSafeJson } from "../terminal.ts";
import { groupBy } from "./course-sites.ts";
import type { StudentMarks } from "./marks.ts";

/** Checks that failed for the same reason share one part of the message. */
function formatMessage(assignment: Assignment, { checks, error, notes }: StudentMarks): string {
  const failures = checks.flatMap(({ reason }, index) =>
    reason ? [{ reason, name: assignment.checks[index]?.name }] : [],
  );
  const messageParts = [...groupBy(failures, ({ reason }) => reason)].map(
    ([reason, group]) => `${group.map(({ name }) => name).join(", ")}: ${reason}`,
  );
  return [...notes, ...(error ? [error] : messageParts)].join(" | ").replace(/\s+/g, " ");
}

/** The columns `student` and `id` appear only for a course site's export. */
export function formatCsv(assignment: Assignment, marks: StudentMarks[]): string {
  const hasIdentities = marks.some(({ student }) => student.identity);
  const selectIdentity = (name = "", id = "") => (hasIdentities ? [name, id] : []);
  const checkNames = assignment.checks.map(({ name }) => name);
  return formatCsvRows([
    ["submission", ...selectIdentity("student", "id"), ...checkNames, "total", "message"],
    ...marks.map((studentMarks) => [
      studentMarks.path,
      ...selectIdentity(studentMarks.student.identity?.name, studentMarks.student.identity?.id),
      ...studentMarks.checks.map(({ points }) => points),
      studentMarks.total,
      formatMessage(assignment, studentMarks),
    ]),
  ]);
}

/**
 * An autograder's results.json. Gradescope runs it at every upload, so the checks of a hidden
 * assignment stay hidden until the marks are published.
 */
export function formatGradescopeResults(assignment: Assignment, marks: StudentMarks): string {
  const results = {
    score: marks.total,
    output: marks.error ?? `Marked ${marks.path}`,
    output_format: "text",
    test_name_format: "text",
    test_output_format: "text",
    tests: marks.checks.map(({ points, passes, reason }, index) => ({
      name: assignment.checks[index]?.name,
      score: points,
      max_score: assignment.checks[index]?.points,
      status: passes ? "passed" : "failed",
      output: [marks.error ?? reason, ...marks.notes].filter(Boolean).join("\n"),
      visibility: "after_published",
    })),
  };
  return `${toTerminalSafeJson(results)}\n`;
}
