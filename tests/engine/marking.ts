// Builds exports of submissions, and runs `mark` on them.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import Papa from "papaparse";
import { createTempDirectory } from "../temp-directory.ts";
import {
  createJavaScriptPolicy,
  createPythonPolicy,
  createThreeArmExperiment,
} from "./custom-code.ts";
import { runCli } from "./support.ts";

/** Always playing arm 0, 1 or 2 has regret 0, 1 or 3, and so scores 5, 2 or 0 points. */
export const armAssignment = {
  title: "Best arm",
  checks: [
    { name: "Good", points: 2, limit: 1.5 },
    { name: "Best", points: 3, limit: 0 },
  ].map(({ limit, ...check }) => ({
    ...check,
    experiment: createThreeArmExperiment([], { horizon: 10, runs: 2 }),
    claims: [{ atMost: limit }],
  })),
};

export const createJavaScriptSource = (arm) => createJavaScriptPolicy(`return ${arm};`).code;
export const createPythonSource = (arm, top = "") =>
  `${top}\n${createPythonPolicy(`return ${arm}`).code}`;

export const createZip = (files) =>
  zipSync(
    Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)])),
  );

export const createNotebook = (...sources) =>
  JSON.stringify({
    nbformat: 4,
    cells: sources.map((source) =>
      typeof source === "string" ? { cell_type: "code", source: source.split(/(?<=\n)/) } : source,
    ),
  });

const scratchRoot = createTempDirectory();

/** Writes `files` and returns `directory`. A name that ends with "/" creates an empty directory. */
export function writeFiles(files, directory = mkdtempSync(join(scratchRoot, "export-"))) {
  for (const [fileName, content] of Object.entries(files)) {
    const path = join(directory, fileName);
    mkdirSync(fileName.endsWith("/") ? path : dirname(path), { recursive: true });
    if (!fileName.endsWith("/")) writeFileSync(path, content);
  }
  return directory;
}

export const writeFile = (fileName, content) => join(writeFiles({ [fileName]: content }), fileName);

export const armAssignmentPath = writeFile("assignment.json", JSON.stringify(armAssignment));

export const runMark = (exportPath, ...options) =>
  runCli(["mark", armAssignmentPath, exportPath, "--workers", "1", ...options]);

/** The rows of a successful command's CSV, as objects. */
export function parseRows({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  return Papa.parse(stdout, { header: true, skipEmptyLines: true }).data;
}

/** Each entry of `expectedRows` is a row's values for `keys`, as strings or patterns. */
export function assertRows(rows, keys, expectedRows) {
  const actualRows = rows.map((row, rowIndex) =>
    keys.map((key, keyIndex) => {
      const pattern = expectedRows[rowIndex]?.[keyIndex];
      return pattern instanceof RegExp && pattern.test(row[key]) ? pattern : row[key];
    }),
  );
  assert.deepEqual(actualRows, expectedRows);
}
