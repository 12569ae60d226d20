// A table of at least `minLargeTableEntries` is sent to each core once, as raw numbers. The JSON
// that a core reads and writes has the placeholder {"stored": id} instead
// (core/catalogue/stored_tables.hpp). Tables are never mutated.

import { DocumentError } from "../util/errors.ts";
import { asArray, asRecord } from "../util/json-access.ts";

const tableKeys = ["table", "actions", "transitions", "phases"];
const tablePattern = new RegExp(
  String.raw`"(${tableKeys.join("|")})"\s*:\s*(\[[-+.,\deE\s[\]]*\])`,
  "g",
);
const minLargeTableEntries = 20_000;
const maxCachedTables = 3;
/** Twice the number of entries that the largest data file can contain. */
export const maxTableEntries = 25e6;

interface LargeTable {
  id: number;
  rows: unknown[];
  byColumns: Float64Array;
}

const tablesByRows = new WeakMap<object, LargeTable>();
const tablesById = new Map<number, WeakRef<LargeTable>>();

export function isLargeTable(rows: unknown): rows is unknown[] {
  return (
    Array.isArray(rows) &&
    Array.isArray(rows[0]) &&
    rows.length * rows[0].length >= minLargeTableEntries
  );
}

export function getLargeTables(experiment: unknown): unknown[][] {
  return Object.values(asRecord(asRecord(experiment).environment)).filter(isLargeTable);
}

function registerTable(table: LargeTable): void {
  tablesByRows.set(table.rows, table);
  tablesById.set(table.id, new WeakRef(table));
}

/** Returns the tables whose placeholders occur in `text`. */
export function findReferencedTables(text: string): LargeTable[] {
  return [...text.matchAll(/\{"stored":(\d+)\}/g)].flatMap(
    ([, id]) => tablesById.get(Number(id))?.deref() ?? [],
  );
}

/** Rebuilds a table from its column-major values, under its original `id`. */
export function restoreTable(
  id: number,
  rowCount: number,
  columnMajorValues: Float64Array,
): LargeTable {
  const columnOffsets = Array.from(
    { length: columnMajorValues.length / rowCount },
    (_, columnIndex) => columnIndex * rowCount,
  );
  const table = tablesById.get(id)?.deref() ?? {
    id,
    rows: Array.from({ length: rowCount }, (_, rowIndex) =>
      columnOffsets.map((offset) => columnMajorValues[offset + rowIndex]),
    ),
    byColumns: columnMajorValues,
  };
  registerTable(table);
  return table;
}

function checkEntryCount(key: string, entryCount: number): void {
  if (entryCount > maxTableEntries)
    throw new DocumentError(`environment.${key}`, "has more than the limit of 25,000,000 numbers");
}

function countCommas(text: string): number {
  let commaCount = 0;
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) === 44) commaCount++;
  return commaCount;
}

/**
 * Returns undefined if `rows` has fewer than `minLargeTableEntries` or is malformed. The core then
 * reports any error from the JSON.
 */
function createPlaceholder(key: string, rows: unknown): { stored: number } | undefined {
  if (!isLargeTable(rows)) return undefined;
  let table = tablesByRows.get(rows);
  if (!table) {
    const columnCount = asArray(rows[0]).length;
    checkEntryCount(key, rows.length * columnCount);
    const columnMajorValues = new Float64Array(rows.length * columnCount);
    for (let rowIndex = 0; rowIndex < rows.length; rowIndex++) {
      const row = rows[rowIndex];
      if (!Array.isArray(row) || row.length !== columnCount) return undefined;
      for (let columnIndex = 0; columnIndex < columnCount; columnIndex++) {
        if (!Number.isFinite(row[columnIndex])) return undefined;
        columnMajorValues[columnIndex * rows.length + rowIndex] = row[columnIndex];
      }
    }
    // Random, so that a link cannot name a table that is open in the page.
    table = { id: Math.floor(Math.random() * 2 ** 52), rows, byColumns: columnMajorValues };
    registerTable(table);
  }
  return { stored: table.id };
}

/**
 * Serialises a caller's document without the table cache, since the caller may have mutated its
 * tables.
 */
export function toDocumentText(document: object | string): string {
  return typeof document === "string" ? document : JSON.stringify(document);
}

/**
 * Serialises a document, or its JSON text, with placeholders for large tables. A swept table stays
 * inline.
 */
export function serialiseForCore(document: object | string): string {
  if (typeof document === "string") {
    const sweptKeys = tableKeys.filter(
      (key) =>
        document.includes(`environment.${key}`) ||
        document.includes(`environment.switching.${key}`),
    );
    return document.replace(tablePattern, (match, key, listText) => {
      if (listText.length < 2 * minLargeTableEntries || sweptKeys.includes(key)) return match;
      // Check the size before parsing, which needs several times as much memory as the text.
      if (listText.length > 2 * maxTableEntries) checkEntryCount(key, countCommas(listText) + 1);
      try {
        return `"${key}":${JSON.stringify(createPlaceholder(key, JSON.parse(listText))) ?? listText}`;
      } catch {
        return match;
      }
    });
  }
  let { environment, sweep } = asRecord(document);
  for (const key of tableKeys) {
    const placeholder =
      !JSON.stringify(sweep)?.includes(`.${key}`) &&
      createPlaceholder(key, asRecord(environment)[key]);
    if (placeholder) environment = { ...asRecord(environment), [key]: placeholder };
  }
  return JSON.stringify(environment ? { ...document, environment } : document);
}

/** Parses a core's description of an experiment, and replaces its placeholders with `tables`. */
export function deserialiseFromCore(text: string, tables: LargeTable[]) {
  const description = JSON.parse(text);
  const { environment } = description.experiment;
  for (const container of [environment, environment.switching ?? {}]) {
    for (const key of tableKeys) {
      const table = tables.find(({ id }) => id === container[key]?.stored);
      if (table) container[key] = table.rows;
    }
  }
  return description;
}

/** Tracks the tables that are stored in one core. */
export class CoreTableCache {
  private readonly storedIds = new Set<LargeTable["id"]>();

  /** With rowCount 0, `storeTable` clears the core's tables. */
  constructor(
    private readonly storeTable: (id: number, rowCount: number, values: Float64Array) => void,
  ) {}

  /** Stores in the core each missing table that `text` refers to, and returns `text`. */
  storeReferencedTables(text: string): string {
    const requiredTables = findReferencedTables(text);
    if (
      this.storedIds.size >= maxCachedTables &&
      requiredTables.some(({ id }) => !this.storedIds.has(id))
    ) {
      this.storedIds.clear();
      this.storeTable(0, 0, new Float64Array());
    }
    for (const { id, rows, byColumns } of requiredTables) {
      if (!this.storedIds.has(id)) this.storeTable(id, rows.length, byColumns);
      this.storedIds.add(id);
    }
    return text;
  }
}
