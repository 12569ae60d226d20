import { strToU8, zipSync } from "fflate";

const mainNamespace = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const relationshipNamespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const stylesXml = `<styleSheet ${mainNamespace}><numFmts><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="10"/><xf numFmtId="164"/></cellXfs></styleSheet>`;

const escapeXml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function writeCell(value, cellReference, sharedStrings) {
  const tagPrefix = `<c r="${cellReference}"`;
  if (value === null) return "";
  if (typeof value === "number") return `${tagPrefix}><v>${value}</v></c>`;
  if (typeof value === "boolean") return `${tagPrefix} t="b"><v>${Number(value)}</v></c>`;
  if (value.percent !== undefined)
    return `${tagPrefix} s="1"><f>1/2</f><v>${value.percent}</v></c>`;
  if (value.serialDate) return `${tagPrefix} s="2"><v>${value.serialDate}</v></c>`;
  if (value.inline)
    return `${tagPrefix} t="inlineStr"><is><t>${escapeXml(value.inline)}</t></is></c>`;
  if (!sharedStrings.has(value)) sharedStrings.set(value, sharedStrings.size);
  return `${tagPrefix} t="s"><v>${sharedStrings.get(value)}</v></c>`;
}

function writeWorksheet({ rows, hiddenRows = [], hiddenColumns = [], merged = [] }, sharedStrings) {
  const rowElements = rows.map((cells, rowIndex) => {
    const rowNumber = rowIndex + 1;
    const cellElements = cells.map((value, columnIndex) =>
      writeCell(value, `${String.fromCharCode(65 + columnIndex)}${rowNumber}`, sharedStrings),
    );
    return `<row r="${rowNumber}"${hiddenRows.includes(rowNumber) ? ' hidden="1"' : ""}>${cellElements.join("")}</row>`;
  });
  const columnElements = hiddenColumns.map(
    (columnNumber) => `<col min="${columnNumber}" max="${columnNumber}" hidden="1"/>`,
  );
  const mergeElements = merged.map((range) => `<mergeCell ref="${range}"/>`);
  return `<worksheet ${mainNamespace}><cols>${columnElements.join("")}</cols><sheetData>${rowElements.join("")}</sheetData><mergeCells>${mergeElements.join("")}</mergeCells></worksheet>`;
}

/**
 * Creates a minimal .xlsx file. Each value of `sheetsByName` is a list of rows, or `{ rows,
 * isHidden, hiddenRows, hiddenColumns, merged }` with 1-based row and column numbers. A cell may be
 * `{ percent }`, `{ serialDate }` or `{ inline }`.
 */
export function createWorkbook(sheetsByName) {
  const sheets = Object.entries(sheetsByName).map(([name, sheet], index) => ({
    name,
    id: index + 1,
    ...(Array.isArray(sheet) ? { rows: sheet } : sheet),
  }));
  const sharedStrings = new Map();
  const xmlByPath = { "xl/styles.xml": stylesXml };
  const relationships = [
    ["styles", "styles", "styles.xml"],
    ["strings", "sharedStrings", "/xl/sharedStrings.xml"],
  ];
  for (const sheet of sheets) {
    xmlByPath[`xl/worksheets/sheet${sheet.id}.xml`] = writeWorksheet(sheet, sharedStrings);
    relationships.push([`r${sheet.id}`, "worksheet", `worksheets/sheet${sheet.id}.xml`]);
  }
  const sheetElements = sheets.map(
    ({ name, id, isHidden }) =>
      `<sheet name="${escapeXml(name)}" sheetId="${id}"${isHidden ? ' state="hidden"' : ""} r:id="r${id}"/>`,
  );
  const relationshipElements = relationships.map(
    ([id, type, target]) =>
      `<Relationship Id="${id}" Type="${relationshipNamespace}/${type}" Target="${target}"/>`,
  );
  const stringElements = [...sharedStrings.keys()].map(
    (text) => `<si><t>${escapeXml(text)}</t></si>`,
  );
  xmlByPath["xl/sharedStrings.xml"] = `<sst ${mainNamespace}>${stringElements.join("")}</sst>`;
  xmlByPath["xl/workbook.xml"] =
    `<workbook ${mainNamespace} xmlns:r="${relationshipNamespace}"><sheets>${sheetElements.join("")}</sheets></workbook>`;
  xmlByPath["xl/_rels/workbook.xml.rels"] =
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${relationshipElements.join("")}</Relationships>`;
  return zipSync(
    Object.fromEntries(Object.entries(xmlByPath).map(([path, text]) => [path, strToU8(text)])),
  );
}
