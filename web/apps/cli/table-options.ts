// Parses command-line options into ImportOptions, and formats them back.
import { delimiters } from "../../engine/tables/delimited-text.ts";
import type { ColumnReference, ImportOptions, TableQuestion } from "../../engine/tables/options.ts";
import { resolveColumn, type Sheet } from "../../engine/tables/sheet.ts";
import { purposes } from "../../families/registry.ts";
import { UsageError } from "./usage-error.ts";

/** The values of a repeated option are joined by NUL, and a flag's value is "true". */
export type Options = Partial<Record<string, string>>;

export const tableFlags = ["transpose", "fill-down", "rescale"];
export const repeatedTableOptions = ["columns", "where", "sum"];
export const dataOptions = [
  ...["as", "data", "sheet", "hidden", "delimiter", "header", "decimal"],
  ...["control", "better", "totals", "cumulative", "percent", "missing"],
  ...tableFlags,
  ...repeatedTableOptions,
];

const maxListedAnswers = 10;

function parseChoice<Value extends string>(
  options: Options,
  optionName: string,
  choices: Value[],
): Value | undefined {
  const argument = options[optionName];
  const value = choices.find((candidate) => candidate === argument);
  if (argument === undefined || value) return value;
  const choicesText = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    choices.map((choice) => (/\w/.test(choice) ? choice : `"${choice}"`)),
  );
  throw new UsageError(`--${optionName} must be ${choicesText}, not "${argument}".`);
}

function parseYesOrNo(options: Options, optionName: string): boolean | undefined {
  const value = parseChoice(options, optionName, ["yes", "no"]);
  return value && value === "yes";
}

function parseDelimiter(argument: string | undefined): string | undefined {
  if (argument === undefined) return undefined;
  const delimitersByName: Record<string, string> = { ...delimiters, "\\t": "\t" };
  const [, delimiter] =
    Object.entries(delimitersByName).find((pair) => pair.includes(argument)) ?? [];
  if (delimiter) return delimiter;
  throw new UsageError(
    `--delimiter must be ${Object.keys(delimiters).join(", ")}, or one of those characters, not "${argument}".`,
  );
}

/** Splits "LEFT=RIGHT" at the first equals sign. */
function splitPair(text: string, usage: string): [string, string] {
  const separatorIndex = text.indexOf("=");
  if (separatorIndex < 1) throw new UsageError(`${usage}, not "${text}".`);
  return [text.slice(0, separatorIndex).trim(), text.slice(separatorIndex + 1).trim()];
}

export function parseImportOptions(options: Options): ImportOptions {
  const { header, sheet, control } = options;
  if (header !== undefined && !/^\d+$/.test(header))
    throw new UsageError(`--header must be a row's number, or 0 for none, not "${header}".`);
  const getOptionValues = (name: string) => options[name]?.split("\0") ?? [];
  const getFlag = (name: string) => (name in options ? true : undefined);
  return {
    sheet,
    control,
    purpose: parseChoice(options, "as", Object.keys(purposes)),
    better: parseChoice(options, "better", ["higher", "lower"]),
    hidden: parseChoice(options, "hidden", ["keep", "drop"]),
    delimiter: parseDelimiter(options.delimiter),
    transpose: getFlag("transpose"),
    header: header === undefined ? undefined : Number(header),
    decimalMark: parseChoice(options, "decimal", [".", ","]),
    fillDown: getFlag("fill-down"),
    where: getOptionValues("where").map((pair) => splitPair(pair, "--where takes COLUMN=VALUE")),
    columns: getOptionValues("columns")
      .flatMap((list) => list.split(/,(?=\s*\w+=)/))
      .filter(Boolean)
      .map((pair) => splitPair(pair, "--columns takes ROLE=COLUMN")),
    sum: getOptionValues("sum"),
    totals: parseChoice(options, "totals", ["keep", "drop"]),
    cumulative: parseYesOrNo(options, "cumulative"),
    missing: parseChoice(options, "missing", ["drop", "zero"]),
    percent: parseYesOrNo(options, "percent"),
    rescale: getFlag("rescale"),
  };
}

/** Quotes `text` for a POSIX shell. */
function quoteArgument(text: string): string {
  return /^[\p{L}\p{N}_=,./:@+-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Returns the column's heading if it is unambiguous in an option, otherwise its 1-based number. */
function formatColumn(sheet: Sheet | undefined, reference: ColumnReference): string {
  if (typeof reference === "string") return reference;
  const heading = sheet?.names[reference] ?? "";
  try {
    if (sheet && /^[^=-][^=]*$/.test(heading) && resolveColumn(sheet, heading) === reference)
      return heading;
  } catch {
    // Two columns have this heading.
  }
  return String(reference + 1);
}

function formatOptions(options: ImportOptions, sheet?: Sheet): string {
  const { where = [], sum = [], columns = [], cumulative, percent } = options;
  const formatYesOrNo = (value?: boolean) => (value === undefined ? value : value ? "yes" : "no");
  const roleAssignments = columns.map(([role, column]) => `${role}=${formatColumn(sheet, column)}`);
  const optionEntries: [name: string, value?: string | number | boolean][] = [
    ["as", options.purpose],
    ["sheet", options.sheet],
    ["hidden", options.hidden],
    ["delimiter", options.delimiter],
    ["transpose", options.transpose],
    ["header", options.header],
    ["decimal", options.decimalMark],
    ["fill-down", options.fillDown],
    ...where.map(([column, value]): [string, string] => [
      "where",
      `${formatColumn(sheet, column)}=${value}`,
    ]),
    ["columns", roleAssignments.join(",") || undefined],
    ...sum.map((column): [string, string] => ["sum", formatColumn(sheet, column)]),
    ["totals", options.totals],
    ["cumulative", formatYesOrNo(cumulative)],
    ["missing", options.missing],
    ["percent", formatYesOrNo(percent)],
    ["rescale", options.rescale],
    ["control", options.control],
    ["better", options.better],
  ];
  return optionEntries
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) =>
      value === true ? `--${name}` : `--${name} ${quoteArgument(`${value}`)}`,
    )
    .join(" ");
}

/** Formats one line for each answer: its options, and its label unless the options contain it. */
export function formatAnswers(
  { answers }: Pick<TableQuestion, "answers">,
  sheet?: Sheet,
): string[] {
  const lines = answers.map(({ label, options }) => {
    const optionsText = formatOptions(options, sheet);
    return optionsText.includes(label) ? optionsText : `${optionsText}    (${label})`;
  });
  const omittedCount = lines.length - maxListedAnswers;
  // Retains the last two answers, which are often of a different kind from the preceding ones.
  if (omittedCount > 1) lines.splice(maxListedAnswers - 2, omittedCount, `(${omittedCount} more)`);
  return lines;
}
