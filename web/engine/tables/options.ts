// The user's import options for a table, and the questions that request missing ones.
import { DataError } from "../util/errors.ts";
import type { DecimalMark } from "./cells.ts";

/** A number is an index from 0. A string is a heading, or a column's number from 1. */
export type ColumnReference = number | string;

/** Each setting that is absent is determined from the table, or raises a TableQuestion. */
export interface ImportOptions {
  /** A workbook's sheet, or `allSheets`. */
  sheet?: string;
  /** For a workbook's hidden rows and columns. */
  hidden?: "keep" | "drop";
  delimiter?: string;
  transpose?: boolean;
  /** The header's row, from 1; or 0 for none. */
  header?: number;
  decimalMark?: DecimalMark;
  /** A blank text cell repeats the one above it, as in a pivot table. */
  fillDown?: boolean;
  /** Retains the rows that have, in each listed column, one of the values given for it. */
  where?: [ColumnReference, value: string][];
  purpose?: string;
  /** The role "ignore" excludes a column. If a column has two entries, the later applies. */
  columns?: [role: string, ColumnReference][];
  /** Columns whose groups are disjoint. */
  sum?: ColumnReference[];
  /** For rows that may be totals of other rows. */
  totals?: "keep" | "drop";
  cumulative?: boolean;
  missing?: "drop" | "zero";
  percent?: boolean;
  rescale?: boolean;
  control?: string;
  /** Which values of the metric are preferred. */
  better?: "higher" | "lower";
}

/** Selects every sheet, each as one arm. No sheet's name may contain this character. */
export const allSheets = "*";

export interface QuestionAnswer {
  label: string;
  options: ImportOptions;
}

export const fillDownAnswer: QuestionAnswer = {
  label: "Blank names repeat the one above",
  options: { fillDown: true },
};

/** The table has several interpretations that give different results. Each answer selects one. */
export class TableQuestion extends DataError {
  constructor(
    message: string,
    readonly answers: QuestionAnswer[],
  ) {
    super(message);
  }
}

/**
 * Concatenates the list options; any other setting of `overrides` replaces that of `baseOptions`.
 */
export function mergeOptions(baseOptions: ImportOptions, overrides: ImportOptions): ImportOptions {
  return {
    ...baseOptions,
    ...overrides,
    where: [...(baseOptions.where ?? []), ...(overrides.where ?? [])],
    columns: [...(baseOptions.columns ?? []), ...(overrides.columns ?? [])],
    sum: [...(baseOptions.sum ?? []), ...(overrides.sum ?? [])],
  };
}
