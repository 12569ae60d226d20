// Layouts of the student rows and grade columns in Canvas, Moodle and Blackboard gradebooks.
import type { CourseSite, StudentIdentity } from "./course-sites.ts";

export type Row = string[];

export interface GradeColumn {
  index: number;
  /** The heading without the site's column ID or points. */
  title: string;
  /** The maximum grade as written in the file, or empty. */
  maximum: string;
}

export interface GradebookLayout {
  site: CourseSite;
  studentRows: Row[];
  /** The columns that take numeric grades. */
  columns: GradeColumn[];
  getName(row: Row): string;
  findRows(identity: StudentIdentity): Row[];
}

const getCell = (row: Row | undefined, index: number) => row?.[index]?.trim() ?? "";
export const isNumeric = (cell: string) => /^\d[\d.,\s]*$/.test(cell);

/** `Student,ID,…` or `LastName,FirstName,ID,…`, with a column `Title (id)` for each assignment. */
function readCanvasLayout(headings: Row, rows: Row[]): GradebookLayout | undefined {
  const idIndex = headings.indexOf("ID");
  if (!/^(Student|LastName,FirstName)$/.test(headings.slice(0, idIndex).join())) return undefined;
  const studentRows = rows.filter((row) => getCell(row, idIndex));
  const pointsRow = rows.find((row) => getCell(row, 0) && !getCell(row, idIndex));
  return {
    site: "Canvas",
    studentRows,
    columns: headings.flatMap((heading, index) => {
      const [, title] = /^(.*) \(\d+\)$/s.exec(heading) ?? [];
      const maximum = getCell(pointsRow, index);
      return title && (!maximum || isNumeric(maximum)) ? [{ index, title, maximum }] : [];
    }),
    getName: (row) => row.slice(0, idIndex).join(", "),
    findRows: ({ id }) => studentRows.filter((row) => getCell(row, idIndex) === id),
  };
}

/** A row for each `Username`, and a column `Title [Total Pts: 10 Score] |id` for each assignment. */
function readBlackboardLayout(headings: Row, rows: Row[]): GradebookLayout | undefined {
  if (!headings.some((heading) => /\|\d+$/.test(heading))) return undefined;
  // Headings are localised, and the username follows the last and first names.
  const idIndex = headings.includes("Username") ? headings.indexOf("Username") : 2;
  const studentRows = rows.filter((row) => getCell(row, idIndex));
  return {
    site: "Blackboard",
    studentRows,
    columns: headings.flatMap((heading, index) => {
      const [, title, maximum = "", displayType = ""] =
        /^(.*?)\s*(?:\[[^:[\]]*:\s*([\d.,]+)([^[\]]*)\]\s*)?\|\d+$/s.exec(heading) ?? [];
      // A calculated column has "up to" before its points, so its bracket remains in `title`.
      const isScore = !/Percentage|Letter|Text|Complete/.test(displayType) && !title?.endsWith("]");
      return title && isScore ? [{ index, title, maximum }] : [];
    }),
    getName: (row) => getCell(row, idIndex),
    findRows: ({ id }) =>
      studentRows.filter((row) => getCell(row, idIndex).toLowerCase() === id.toLowerCase()),
  };
}

/** Moodle removes punctuation from the names of files. */
const normaliseName = (name: string) => name.normalize().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * An assignment's grading worksheet, whose rows start with `Participant N`. All its text is
 * localised, so the grade is found as the column before the maximum, which every row repeats.
 */
function readMoodleLayout(headings: Row, rows: Row[]): GradebookLayout | undefined {
  const getId = (row: Row) => /^\D+(\d+)$/.exec(getCell(row, 0))?.[1];
  if (rows.length === 0 || !rows.every(getId)) return undefined;
  const isMaximum = (index: number) =>
    isNumeric(getCell(rows[0], index)) &&
    rows.every((row) => getCell(row, index) === getCell(rows[0], index)) &&
    rows.every((row) => /^-?[\d.,\s]*$/.test(getCell(row, index - 1)));
  const maximumIndex =
    [...headings.keys()].find((index) => /^Maximum grade$/i.test(headings[index] ?? "")) ??
    [...headings.keys()].filter(isMaximum).at(-1);
  const index = (maximumIndex ?? 0) - 1;
  return {
    site: "Moodle",
    studentRows: rows,
    columns:
      index > 0
        ? [{ index, title: getCell(headings, index), maximum: getCell(rows[0], index + 1) }]
        : [],
    getName: (row) => row.slice(0, 2).join(" "),
    findRows({ id, name }) {
      // A group's submission has the group's number, which may equal an unrelated participant's.
      const groupName = normaliseName(name);
      const isNamed = (cell: string) => groupName !== "" && normaliseName(cell) === groupName;
      const memberRows = rows.filter((row) => row.slice(2, index).some(isNamed));
      const participantRows = rows.filter((row) => getId(row) === id);
      const isIndividual = participantRows.some((row) => isNamed(getCell(row, 1)));
      return memberRows.length > 0 && !isIndividual ? memberRows : participantRows;
    },
  };
}

/** Returns undefined unless the table is a gradebook of a supported site. */
export function readLayout([headings = [], ...rows]: Row[]): GradebookLayout | undefined {
  const trimmedHeadings = headings.map((heading) => heading.trim());
  if (trimmedHeadings.length < 3) return undefined;
  return (
    readCanvasLayout(trimmedHeadings, rows) ??
    readBlackboardLayout(trimmedHeadings, rows) ??
    readMoodleLayout(trimmedHeadings, rows)
  );
}
