// Tests that workbooks are read as a spreadsheet program displays them.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { strToU8, unzipSync, zipSync } from "fflate";
import { decodeTableFile } from "../../web/engine/tables/data-file.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { createWorkbook } from "../workbook.ts";
import { runCli } from "./support.ts";
import { getAnswer, getQuestion, importArms, importEnvironment } from "./table-support.ts";

const openWorkbook = (sheets) => decodeTableFile(createWorkbook(sheets));
const header = ["variant", "visitors", "conversions"];
const expectedArms = [
  ["A", 1000, 0.05],
  ["B", 1000, 0.03],
];

test("a hidden sheet is never read", async () => {
  const source = await openWorkbook({
    Old: { isHidden: true, rows: [header, ["A", 100, 1], ["B", 100, 9]] },
    Data: [header, ["A", 1000, 50], ["B", 1000, 30]],
  });
  assert.deepEqual(await importArms(source), expectedArms);
  assert.match((await getQuestion(source, { sheet: "Old" })).message, /no visible sheet "Old"/);
});

test("hidden rows raise a question, and hidden columns are omitted", async () => {
  const rows = [header, ["A", 1000, 50], ["A", 9000, 0], ["B", 1000, 30]];
  const filteredWorkbook = await openWorkbook({ Data: { rows, hiddenRows: [3] } });
  const question = await getQuestion(filteredWorkbook);
  assert.match(question.message, /1 hidden row, from row 3/);
  assert.deepEqual(
    await importArms(filteredWorkbook, getAnswer(question, "Only the")),
    expectedArms,
  );
  const [armWithHiddenRows] = await importArms(filteredWorkbook, {
    ...getAnswer(question, "Hidden"),
    cumulative: false,
  });
  assert.deepEqual(armWithHiddenRows, ["A", 10_000, 0.005]);

  const rowsWithExtraColumn = [
    [...header, "clicks"],
    ["A", 1000, 50, 70],
    ["B", 1000, 30, 90],
  ];
  const source = await openWorkbook({ Data: { rows: rowsWithExtraColumn, hiddenColumns: [4] } });
  assert.deepEqual(await importArms(source), expectedArms);
});

test("a merged name belongs to each of its rows, and a merged title stays a title", async () => {
  const rows = [["Results"], header, ["A", 1000, 10], [null, 1000, 90], ["B", 1000, 30]];
  const source = await openWorkbook({
    Data: { rows: [...rows, [null, 1000, 30]], merged: ["A1:C1", "A3:A4", "A5:A6"] },
  });
  assert.deepEqual(await importArms(source), [
    ["A", 2000, 0.05],
    ["B", 2000, 0.03],
  ]);
});

test("a numeric cell is never parsed as text, whatever the decimal mark", async () => {
  const source = await openWorkbook({
    Data: [
      ["arm", "reward", "note"],
      ["A", 1.125, "0,5"],
      ["A", 0.1 + 0.2],
      [{ inline: "B & <C>" }, true],
    ],
  });
  for (const decimalMark of [undefined, ".", ","]) {
    const { names, table } = await importEnvironment(source, { decimalMark });
    assert.deepEqual([names, table.join(";")], [["A", "B & <C>"], "1,1.125;1,0.3;2,1"]);
  }
});

test("a percent format is applied once, and dates are periods", async () => {
  const ratesWorkbook = await openWorkbook({
    Data: [
      ["Variant", "Visitors", "Conversion rate (%)"],
      ["A", 1000, { percent: 0.05 }],
      ["B", 1000, { percent: 0.03 }],
    ],
  });
  assert.deepEqual(await importArms(ratesWorkbook), expectedArms);
  const dailyWorkbook = await openWorkbook({
    Data: [
      ["when", ...header],
      [{ serialDate: 45_292 }, "A", 600, 30],
      [{ serialDate: 45_292 }, "B", 600, 20],
      [{ serialDate: 45_293.5 }, "A", 400, 20],
      [{ serialDate: 45_293.5 }, "B", 400, 10],
    ],
  });
  assert.deepEqual(await importArms(dailyWorkbook), expectedArms);
  const dates = dailyWorkbook[0].rows.map(({ cells }) => cells[0]);
  assert.deepEqual([dates[1], dates[3]], ["2024-01-01", "2024-01-02T12:00:00"]);
});

test("sheets with the same headings and no column of arms are arms", async () => {
  const headings = ["date", "visitors", "conversions"];
  const source = await openWorkbook({
    Notes: [["About this file"]],
    Banner: [headings, ["2024-01-01", 600, 20], ["2024-01-02", 400, 10]],
    Control: [headings, ["2024-01-01", 1000, 50]],
  });
  assert.deepEqual(await importArms(source), [
    ["Control", 1000, 0.05],
    ["Banner", 1000, 0.03],
  ]);
});

test("the command line asks which of several tables to read, and preserves a sheet's row numbers", () => {
  const workbookPath = join(createTempDirectory(), "trial.xlsx");
  const runWorkbook = (...options) =>
    runCli(["run", workbookPath, "--format", "json", "--workers", "1", ...options]);
  const outcomesHeader = ["arm", "reward"];
  const bytes = createWorkbook({
    Blank: [],
    Notes: [["About this file"], ["Made by", "the lab"]],
    Spring: [["Trial, 2026"], [], outcomesHeader, ["a, b", 1.234], ["c", true], ["c", 0.1 + 0.2]],
    Autumn: [[], outcomesHeader, ["a", 1], ["a", null], ["b", 0]],
  });
  writeFileSync(workbookPath, bytes);
  assert.deepEqual([runWorkbook().status, runWorkbook().stdout], [2, ""]);
  assert.match(
    runWorkbook().stderr,
    /2 sheets with tables.*\n {2}--sheet Spring\n {2}--sheet Autumn\n/,
  );
  const { names, table } = JSON.parse(runWorkbook("--sheet", "Spring").stdout).experiment
    .environment;
  assert.deepEqual([names, table.join(";")], [["a, b", "c"], "1,1.234;2,1;2,0.3"]);
  assert.match(runWorkbook("--sheet", "autumn").stderr, /Row 4, column 2 \(reward\) is empty/);
  assert.match(
    runWorkbook("--sheet", "Winter").stderr,
    /no visible sheet "Winter".*--sheet Autumn/s,
  );
  writeFileSync(workbookPath, bytes.subarray(0, 200));
  assert.match(runWorkbook().stderr, /not a readable \.xlsx workbook/);
});

test("a workbook over a limit is rejected, and a corrupt sheet is not partially read", async () => {
  const replaceSheet = (xml) =>
    zipSync({ ...unzipSync(createWorkbook({ Data: [] })), "xl/worksheets/sheet1.xml": xml });
  await assert.rejects(decodeTableFile(replaceSheet(new Uint8Array(101e6))), /limit of 100 MB/);
  const wideRow = '<row><c r="XFD1"><v>1</v></c></row>';
  const sparseSheetXml = strToU8(
    `<worksheet><sheetData>${wideRow.repeat(2000)}</sheetData></worksheet>`,
  );
  await assert.rejects(decodeTableFile(replaceSheet(sparseSheetXml)), /limit of 25,000,000 cells/);
  const truncatedSheetXml = strToU8("<worksheet><sheetData><row><c><v>1</v></c></row><row><c");
  await assert.rejects(decodeTableFile(replaceSheet(truncatedSheetXml)), /not a readable/);
});
