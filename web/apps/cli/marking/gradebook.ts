// --gradebook: fills one column of a course site's exported CSV, and preserves every other cell.
import Papa from "papaparse";
import { decodeFile } from "../../../engine/experiment/document-file.ts";
import type { Assignment } from "../../../engine/homework/assignment.ts";
import { sumPoints } from "../../../engine/homework/grade.ts";
import { formatFileError } from "../../../engine/homework/submission.ts";
import { DocumentError } from "../../../engine/util/errors.ts";
import { formatCountWithNoun } from "../../../engine/util/text.ts";
import { readBytes } from "../files.ts";
import { InputError } from "../usage-error.ts";
import type { CourseSite, Student } from "./course-sites.ts";
import {
  type GradebookLayout,
  type GradeColumn,
  isNumeric,
  type Row,
  readLayout,
} from "./gradebook-layouts.ts";
import type { StudentMarks } from "./marks.ts";
import { checkSize } from "./sources.ts";

const maxGradebookBytes = 25e6;
const byteOrderMark = "\ufeff";

interface GradebookTable {
  rows: Row[];
  layout: GradebookLayout;
  format: Papa.UnparseConfig & { newline: string };
}

function parseTable(path: string, originalText: string): GradebookTable {
  // Line endings may be mixed. Those within a quoted cell are its content.
  const text = originalText.replace(/("[^"]*")|\r\n?/g, (_, quotedCell) => quotedCell ?? "\n");
  const newline = /\r\n/.test(originalText.slice(0, originalText.indexOf("\n") + 1))
    ? "\r\n"
    : "\n";
  for (const delimiter of [",", ";", "\t"]) {
    const { data: rows, errors } = Papa.parse<Row>(text, {
      delimiter,
      newline: "\n",
      skipEmptyLines: true,
    });
    const layout = readLayout(rows.filter((row) => row.some((cell) => cell.trim())));
    if (!layout) continue;
    const [error] = errors;
    if (error) throw new InputError(`${path}, row ${(error.row ?? 0) + 1}: ${error.message}.`);
    const longRowIndex = rows.findIndex((row) => row.slice(rows[0]?.length).some(Boolean));
    if (longRowIndex >= 0)
      throw new InputError(`${path}, row ${longRowIndex + 1}: it has more cells than headings.`);
    const format = { delimiter, newline, quotes: text.startsWith('"') };
    return { rows, layout, format };
  }
  throw new InputError(
    `${path} does not start with the headings of a Canvas gradebook, a Moodle grading worksheet or a Blackboard Grade Center. Export it again as CSV, and keep its first row and the order of its columns.`,
  );
}

/**
 * Returns the column with the assignment's title. Otherwise returns the only column, or the only
 * column whose title contains `title`, provided that it holds no grade which would be overwritten.
 */
function selectColumn(
  path: string,
  { rows, layout }: GradebookTable,
  title: string,
  requestedTitle?: string,
) {
  const { site, columns, studentRows } = layout;
  const normaliseTitle = (text: string) => text.normalize().trim().toLowerCase();
  const getHeading = ({ index }: GradeColumn) => rows[0]?.[index] ?? "";
  const normalisedTitle = normaliseTitle(requestedTitle ?? title);
  const exactMatches = columns.filter((column) =>
    [column.title, getHeading(column)].map(normaliseTitle).includes(normalisedTitle),
  );
  const similarColumns = columns.filter(
    (column) => columns.length === 1 || normaliseTitle(column.title).includes(normalisedTitle),
  );
  const isUngraded = ({ index }: GradeColumn) =>
    site === "Moodle" || !studentRows.some((row) => isNumeric(row[index] ?? ""));
  const canInfer =
    requestedTitle === undefined && exactMatches.length === 0 && similarColumns.every(isUngraded);
  const [column, secondColumn] = canInfer ? similarColumns : exactMatches;
  if (column && !secondColumn) return column;
  if (columns.length === 0) throw new InputError(`${path} has no column for grades in points.`);
  const headingListText = columns.map((gradeColumn) => `"${getHeading(gradeColumn)}"`).join(", ");
  throw new InputError(
    `${path} has ${secondColumn ? "several columns" : "no column"} named "${requestedTitle ?? title}". Give --column one of ${headingListText}.`,
  );
}

/** The sites write at most two decimals, so a separator before three digits groups thousands. */
function parseGrade(text: string): number {
  return Number(text.replace(/\s|[.,](?=\d{3}(?!\d))/g, "").replace(",", "."));
}

export class Gradebook {
  readonly site: CourseSite;

  private constructor(
    private readonly path: string,
    private readonly table: GradebookTable,
    private readonly column: GradeColumn,
    private readonly prefix: string,
  ) {
    this.site = table.layout.site;
  }

  /** `requestedColumn` is the value of `--column`. Throws InputError. */
  static async read(path: string, title: string, requestedColumn?: string): Promise<Gradebook> {
    let [text, prefix] = ["", ""];
    try {
      const bytes = await readBytes(path, (size) => checkSize({ size }, maxGradebookBytes));
      text = decodeFile(bytes);
      prefix = Buffer.from(byteOrderMark).equals(bytes.subarray(0, 3)) ? byteOrderMark : "";
    } catch (error) {
      throw error instanceof DocumentError
        ? new InputError(`${formatFileError(path, error)}.`)
        : error;
    }
    const table = parseTable(path, text);
    return new Gradebook(path, table, selectColumn(path, table, title, requestedColumn), prefix);
  }

  /** Throws InputError unless some student has a row. */
  checkStudents(students: Student[]): void {
    if (students.some((student) => this.findRows(student).length > 0)) return;
    throw new InputError(
      `No submission matches a row of ${this.path}. --gradebook needs the submissions as ${this.site} exports them, from the same assignment and without anonymous grading.`,
    );
  }

  /**
   * Returns the file's new text, and a `summary` that names every student whose mark is missing,
   * unmatched, excused, replaced or affected by an error.
   */
  fillMarks(assignment: Assignment, marks: StudentMarks[]): { text: string; summary: string[] } {
    const { rows, layout, format } = this.table;
    const { index, title } = this.column;
    const fullMarks = sumPoints(assignment.checks.map(({ points }) => points));
    const maxGrade = parseGrade(this.column.maximum) || fullMarks;
    const decimalMark = /,\d{1,2}$/.test(this.column.maximum) ? "," : ".";
    const matchedRows = new Set<Row>();
    const summary: string[] = [];
    let filledCount = 0;
    for (const { student, path, total, error, codeError, notes } of marks) {
      const grade = Number((fullMarks && (total / fullMarks) * maxGrade).toFixed(2));
      const studentRows = this.findRows(student);
      if (studentRows.length === 0) summary.push(`No row for ${path}, whose grade is ${grade}.`);
      for (const note of error ? [...notes, error] : notes) summary.push(`${path}: ${note}`);
      if (codeError) {
        const studentNamesText = studentRows.map((row) => layout.getName(row)).join(", ") || path;
        summary.push(`${studentNamesText} gets ${grade}, and the code failed: ${codeError}`);
      }
      for (const row of studentRows) {
        matchedRows.add(row);
        const previousCell = row[index]?.trim() ?? "";
        if (/^(EX|Exempt|Excused)$/i.test(previousCell)) {
          summary.push(`${layout.getName(row)} stays excused.`);
          continue;
        }
        if (isNumeric(previousCell) && parseGrade(previousCell) !== grade)
          summary.push(`${layout.getName(row)}: ${grade} replaces ${previousCell}.`);
        row[index] = String(grade).replace(".", decimalMark);
        filledCount++;
      }
    }
    for (const row of layout.studentRows)
      if (!matchedRows.has(row))
        summary.push(`${layout.getName(row)} has no submission, and the cell is unchanged.`);
    const scalingNote =
      maxGrade === fullMarks ? "" : `, scaled from ${fullMarks} to ${maxGrade} points`;
    summary.push(
      `Filled ${formatCountWithNoun(filledCount, "row")} of the column "${title}"${scalingNote}.`,
    );
    return { text: this.prefix + Papa.unparse(rows, format) + format.newline, summary };
  }

  private findRows({ identity }: Student): Row[] {
    return identity?.site === this.site ? this.table.layout.findRows(identity) : [];
  }
}
