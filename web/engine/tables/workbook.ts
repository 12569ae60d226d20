// Reads the displayed content of an .xlsx file (ECMA-376), in one pass over each sheet's XML.
import { unzipSync } from "fflate";
import { Parser } from "saxen";
import { DataError } from "../util/errors.ts";
import type { Row, YieldControl } from "./grid.ts";

export interface Worksheet {
  name: string;
  rows: Row[];
  /** Indices from 0. */
  hiddenColumns: Set<number>;
}

type XmlAttributes = Partial<Record<string, string>>;
type NumberFormat = "number" | "percent" | "date";

/** Tag names have no namespace prefix. */
interface XmlHandlers {
  open?(tag: string, getAttributes: () => XmlAttributes, decode: (text: string) => string): void;
  close?(tag: string): void;
  text?(text: string): void;
}

interface Workbook {
  parse(path: string, handlers: XmlHandlers): Promise<void>;
  sharedStrings: string[];
  /** By style index. */
  formats: NumberFormat[];
  /** The serial number of 1 January 1970. */
  epoch: number;
  /** Adds `addedCount` to the total over all sheets, and throws if that exceeds `maxCellCount`. */
  countCells(addedCount: number): void;
}

const maxUnpackedBytes = 100e6;
// Blank cells to the left of a filled one count, and so do the rows that a merged cell covers.
const maxCellCount = 2.5e7;
const xmlChunkBytes = 1 << 20;
const csvAdvice = 'Save its sheet as "CSV UTF-8".';

const isTrue = (attribute?: string) => attribute === "1" || attribute === "true";

/** Characters that XML cannot hold are written as _xHHHH_. */
const unescapeText = (text: string) =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** Returns the zero-based column index of a cell reference such as "AB12". */
function parseColumnIndex(reference: string): number {
  let columnNumber = 0;
  for (let index = 0; reference.charCodeAt(index) >= 65; index++)
    columnNumber = 26 * columnNumber + reference.charCodeAt(index) - 64;
  return columnNumber - 1;
}

const parseRowNumber = (reference: string) => Number(reference.replace(/^\D+/, ""));

async function parseXml(bytes: Uint8Array, handlers: XmlHandlers, yieldControl?: YieldControl) {
  const removePrefix = (name: string) => name.slice(name.indexOf(":") + 1);
  const parser = new Parser()
    .on("openTag", (name, ...handlerArgs) =>
      handlers.open?.(removePrefix(name), handlerArgs[0], handlerArgs[1]),
    )
    .on("closeTag", (name) => handlers.close?.(removePrefix(name)))
    .on("text", (text, decode) => handlers.text?.(decode(text)));
  const decoder = new TextDecoder();
  for (let startOffset = 0; startOffset < bytes.length; startOffset += xmlChunkBytes) {
    parser.write(
      decoder.decode(bytes.subarray(startOffset, startOffset + xmlChunkBytes), { stream: true }),
    );
    await yieldControl?.();
  }
  parser.end();
}

/** Collects the text of <v> and <t> elements, apart from phonetic guides. */
class CellTextCollector {
  private text = "";
  private isCollecting = false;
  private isPhonetic = false;

  open(tag: string): void {
    if (tag === "rPh") this.isPhonetic = true;
    this.isCollecting = (tag === "v" || tag === "t") && !this.isPhonetic;
  }

  close(tag: string): void {
    if (tag === "rPh") this.isPhonetic = false;
    this.isCollecting = false;
  }

  appendText(text: string): void {
    if (this.isCollecting) this.text += text;
  }

  takeText(): string {
    const { text } = this;
    this.text = "";
    return text.includes("_x") ? unescapeText(text).trim() : text.trim();
  }
}

async function readSharedStrings(parseFile: Workbook["parse"], path: string): Promise<string[]> {
  const strings: string[] = [];
  const cellText = new CellTextCollector();
  await parseFile(path, {
    open: (tag) => cellText.open(tag),
    text: (text) => cellText.appendText(text),
    close(tag) {
      cellText.close(tag);
      if (tag === "si") strings.push(cellText.takeText());
    },
  });
  return strings;
}

/** `formatCode` is absent for a built-in format. */
function classifyFormat(formatId: number, formatCode?: string): NumberFormat {
  if (formatCode === undefined) {
    if (formatId === 9 || formatId === 10) return "percent";
    return (formatId >= 14 && formatId <= 17) ||
      formatId === 22 ||
      (formatId >= 27 && formatId <= 31)
      ? "date"
      : "number";
  }
  const symbols = formatCode.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, "");
  // A format of hours and minutes alone is a duration, whose value is a number of days.
  return symbols.includes("%") ? "percent" : /[dy]|mmm/i.test(symbols) ? "date" : "number";
}

async function readFormats(parseFile: Workbook["parse"], path: string): Promise<NumberFormat[]> {
  const formatCodes = new Map<number, string>();
  const formats: NumberFormat[] = [];
  let isInCellStyles = false;
  await parseFile(path, {
    open(tag, getAttributes, decode) {
      if (tag === "cellXfs") isInCellStyles = true;
      const { numFmtId = "0", formatCode = "" } = getAttributes();
      const formatId = Number(numFmtId);
      if (tag === "numFmt") formatCodes.set(formatId, decode(formatCode));
      if (tag === "xf" && isInCellStyles)
        formats.push(classifyFormat(formatId, formatCodes.get(formatId)));
    },
    close(tag) {
      if (tag === "cellXfs") isInCellStyles = false;
    },
  });
  return formats;
}

// A spreadsheet stores 15 significant digits. Further digits are rounding errors of its formulas.
const roundDigits = (value: number) =>
  Number.isInteger(value) ? value : Number(value.toPrecision(15));

function formatNumber(value: number, format: NumberFormat | undefined, epoch: number): string {
  if (format === "percent") return `${roundDigits(100 * value)}%`;
  const isoDate =
    format === "date" && new Date(Math.round((value - epoch) * 86_400) * 1000).toJSON();
  return isoDate ? isoDate.replace(/(T00:00:00)?\.000Z$/, "") : String(value);
}

/**
 * A merged name belongs to every row that it spans. A merged number stays in its first row, unless
 * it is in the first column, since repeating a count would add it twice.
 */
function fillMergedCells(rows: Row[], ranges: string[], workbook: Workbook): void {
  const rowIndicesByLine = new Map(
    ranges.length > 0 ? rows.map(({ line }, index) => [line, index]) : [],
  );
  for (const range of ranges) {
    const [firstReference = "", lastReference = firstReference] = range.split(":");
    const [columnIndex, lastLine] = [
      parseColumnIndex(firstReference),
      parseRowNumber(lastReference),
    ];
    const startIndex = rowIndicesByLine.get(parseRowNumber(firstReference)) ?? rows.length;
    const cell = rows[startIndex]?.cells[columnIndex];
    if (!cell || (columnIndex > 0 && !Number.isNaN(Number(cell.replace("%", ""))))) continue;
    for (let index = startIndex + 1; (rows[index]?.line ?? Number.NaN) <= lastLine; index++) {
      const { cells } = rows[index] as Row;
      workbook.countCells(1 + Math.max(0, columnIndex - cells.length));
      while (cells.length < columnIndex) cells.push("");
      cells[columnIndex] = cell;
    }
  }
}

async function readWorksheet(workbook: Workbook, name: string, path: string): Promise<Worksheet> {
  const rows: Row[] = [];
  const hiddenColumns = new Set<number>();
  const mergedRanges: string[] = [];
  const cellText = new CellTextCollector();
  let row: Row = { line: 0, cells: [] };
  let columnIndex = -1;
  let cellAttributes: XmlAttributes = {};

  function addCell(content: string): void {
    let text = content;
    if (cellAttributes.t === "s") text = workbook.sharedStrings[Number(content)] ?? "";
    else if (cellAttributes.t === "b") text = String(isTrue(content));
    else if ((cellAttributes.t ?? "n") === "n") {
      const value = roundDigits(Number(content));
      const format = workbook.formats[Number(cellAttributes.s)];
      text = formatNumber(value, format, workbook.epoch);
      if (format !== "date" && !Number.isInteger(value)) {
        row.values ??= [];
        row.values[columnIndex] = value;
      }
    }
    if (!text) return;
    workbook.countCells(Math.max(1, columnIndex + 1 - row.cells.length));
    while (row.cells.length < columnIndex) row.cells.push("");
    row.cells[columnIndex] = text;
  }

  await workbook.parse(path, {
    open(tag, getAttributes) {
      cellText.open(tag);
      if (tag === "c") {
        cellAttributes = getAttributes();
        columnIndex = cellAttributes.r ? parseColumnIndex(cellAttributes.r) : columnIndex + 1;
        cellText.takeText();
      } else if (tag === "row") {
        const { r: line, hidden } = getAttributes();
        row = { line: Number(line) || row.line + 1, cells: [], isHidden: isTrue(hidden) };
        columnIndex = -1;
      } else if (tag === "col") {
        const { min, max, hidden } = getAttributes();
        const lastHiddenNumber = isTrue(hidden) ? Math.min(Number(max), 16_384) : 0;
        for (
          let columnNumber = Math.max(1, Number(min));
          columnNumber <= lastHiddenNumber;
          columnNumber++
        ) {
          workbook.countCells(1);
          hiddenColumns.add(columnNumber - 1);
        }
      } else if (tag === "mergeCell") mergedRanges.push(getAttributes().ref ?? "");
    },
    text: (text) => cellText.appendText(text),
    close(tag) {
      cellText.close(tag);
      const content = tag === "c" && cellText.takeText();
      if (content) addCell(content);
      if (tag === "row" && row.cells.length > 0) rows.push(row);
    },
  });
  fillMergedCells(rows, mergedRanges, workbook);
  return { name, rows, hiddenColumns };
}

function unpackXmlFiles(bytes: Uint8Array): Record<string, Uint8Array> {
  const isXml = (name: string) => /\.(xml|rels)$/.test(name);
  let unpackedBytes = 0;
  // The first pass reads only the archive's directory.
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (isXml(name)) unpackedBytes += originalSize;
      return false;
    },
  });
  if (unpackedBytes > maxUnpackedBytes)
    throw new DataError(
      `The workbook unpacks to more than the limit of ${maxUnpackedBytes / 1e6} MB. ${csvAdvice}`,
    );
  return unzipSync(bytes, { filter: ({ name }) => isXml(name) });
}

async function readVisibleSheets(bytes: Uint8Array, yieldControl?: YieldControl) {
  const files = unpackXmlFiles(bytes);
  const parseFile = (path: string, handlers: XmlHandlers) =>
    parseXml(files[path] as Uint8Array, handlers, yieldControl);

  const relationships: { id?: string; type?: string; path: string }[] = [];
  await parseFile("xl/_rels/workbook.xml.rels", {
    open(tag, getAttributes) {
      const { Id: id, Type: type, Target: target = "" } = getAttributes();
      const path = target.startsWith("/") ? target.slice(1) : `xl/${target}`;
      if (tag === "Relationship") relationships.push({ id, type: type?.split("/").at(-1), path });
    },
  });
  const sheets: { name: string; path: string }[] = [];
  let epochSerial = 25_569;
  await parseFile("xl/workbook.xml", {
    open(tag, getAttributes, decode) {
      const { name = "", state = "visible", date1904, ...otherAttributes } = getAttributes();
      if (isTrue(date1904)) epochSerial = 24_107;
      const [, id] = Object.entries(otherAttributes).find(([key]) => key.endsWith(":id")) ?? [];
      const { type, path = "" } =
        relationships.find((relationship) => relationship.id === id) ?? {};
      if (tag === "sheet" && state === "visible" && type === "worksheet")
        sheets.push({ name: unescapeText(decode(name)), path });
    },
  });

  const [stringsPath, stylesPath] = ["sharedStrings", "styles"].map(
    (type) =>
      relationships.find((relationship) => relationship.type === type && relationship.path in files)
        ?.path,
  );
  let cellCount = 0;
  const workbook: Workbook = {
    parse: parseFile,
    epoch: epochSerial,
    sharedStrings: stringsPath ? await readSharedStrings(parseFile, stringsPath) : [],
    formats: stylesPath ? await readFormats(parseFile, stylesPath) : [],
    countCells(addedCount) {
      cellCount += addedCount;
      if (cellCount > maxCellCount)
        throw new DataError(
          `The workbook has more than the limit of 25,000,000 cells. ${csvAdvice}`,
        );
    },
  };
  const worksheets: Worksheet[] = [];
  for (const [path, name] of new Map(sheets.map(({ name, path }) => [path, name])))
    worksheets.push(await readWorksheet(workbook, name, path));
  return worksheets;
}

/** The sheets that are visible and not empty. Throws DataError. */
export async function readWorkbook(
  bytes: Uint8Array,
  yieldControl?: YieldControl,
): Promise<Worksheet[]> {
  const sheets = await readVisibleSheets(bytes, yieldControl).catch((error) => {
    if (error instanceof DataError) throw error;
    throw new DataError('The file is not a readable .xlsx workbook. Save it again as "CSV UTF-8".');
  });
  const nonEmptySheets = sheets.filter(({ rows }) => rows.length > 0);
  if (nonEmptySheets.length === 0) throw new DataError("The workbook's visible sheets are empty.");
  return nonEmptySheets;
}
