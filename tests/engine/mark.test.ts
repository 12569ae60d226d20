import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import Papa from "papaparse";
import { createTempDirectory } from "../temp-directory.ts";
import {
  createJavaScriptPolicy,
  createPythonPolicy,
  createTemplatePolicy,
  createThreeArmExperiment,
} from "./custom-code.ts";
import { ucbSolution } from "./solutions.ts";
import { runCli } from "./support.ts";

const createCheck = (name, points, claims) => ({
  name,
  points,
  experiment: createThreeArmExperiment([{ kind: "uniform", label: "Uniform" }, { kind: "ucb1" }], {
    horizon: 60,
    runs: 50,
  }),
  claims,
});
const assignment = {
  format: 1,
  checks: [
    createCheck("=Beats", 0.1, [{ lower: "Submission", higher: "Uniform" }]),
    createCheck("Same", 0.2, [{ sameAs: "UCB1" }]),
  ],
};

test("mark gives each submission its points or an error, independent of the worker count", () => {
  const exportDirectory = createTempDirectory();
  const serialiseExperiment = (...policies) => JSON.stringify(createThreeArmExperiment(policies));
  const expectedMarks = {
    "=1+1.js": [
      createJavaScriptPolicy("return 0;").code,
      0.1,
      /^Same: In run 1, round 2, Submission played arm 0 again/,
    ],
    "Zoë A_12_file/my ucb.py": [`\ufeff${ucbSolution.replaceAll("\n", "\r\n")}`, 0.3, /^$/],
    "b/broken.py": ["class Policy\n", 0, /^'=Beats, Same: line 1: SyntaxError/],
    "b/c/saved.json": [
      serialiseExperiment({ kind: "moss" }, createTemplatePolicy("UCB1")),
      0.3,
      /^$/,
    ],
    "empty.py": ["", 0, /^The file is empty/],
    "endless.js": [createJavaScriptPolicy("for (;;);").code, 0, /is a loop endless/],
    "latin.py": [Buffer.from("# é", "latin1"), 0, /not UTF-8/],
    "long.json": [
      serialiseExperiment({ kind: "custom", code: "/".repeat(60_000) }),
      0,
      /^Its code /,
    ],
    "two.json": [
      serialiseExperiment(createPythonPolicy(""), createJavaScriptPolicy("")),
      0,
      /several custom policies/,
    ],
  };
  const files = {
    ...expectedMarks,
    "__MACOSX/._x.py": ["x"],
    "notes.pdf": ["x"],
    "assignment.json": [JSON.stringify(assignment)],
  };
  for (const [fileName, [content]] of Object.entries(files)) {
    mkdirSync(dirname(join(exportDirectory, fileName)), { recursive: true });
    writeFileSync(join(exportDirectory, fileName), content);
  }
  symlinkSync(exportDirectory, join(exportDirectory, "loop"));
  const runMarkCommand = (...args) =>
    runCli(["mark", join(exportDirectory, "assignment.json"), ...args]);
  const { status, stdout, stderr } = runMarkCommand(exportDirectory);
  const [headerRow, ...rows] = Papa.parse(stdout.trim()).data;
  assert.deepEqual([status, headerRow], [0, ["submission", "'=Beats", "Same", "total", "message"]]);
  assert.match(stderr, /^Not marked.*loop, notes.pdf\n$/);
  assert.equal(rows.length, Object.keys(expectedMarks).length);
  for (const [index, [fileName, [, expectedTotal, expectedMessage]]] of Object.entries(
    expectedMarks,
  ).entries()) {
    assert.deepEqual(
      [rows[index][0], rows[index][3]],
      [fileName.replace(/^=/, "'="), `${expectedTotal}`],
    );
    assert.match(rows[index][4], expectedMessage);
  }
  assert.equal(runMarkCommand(exportDirectory, "--workers", "1").stdout, stdout);
  assert.match(
    runMarkCommand(join(exportDirectory, "notes.pdf")).stderr,
    /is not a readable zip archive/,
  );
});

test("marking stops a run that exceeds the run budget, even if each call is within its limit", () => {
  const exportDirectory = createTempDirectory();
  writeFileSync(
    join(exportDirectory, "a.json"),
    JSON.stringify({ checks: [assignment.checks[0]] }),
  );
  writeFileSync(
    join(exportDirectory, "slow.py"),
    createPythonPolicy("for _ in range(10 ** 6): pass").code,
  );
  assert.match(
    runCli(["mark", join(exportDirectory, "a.json"), exportDirectory]).stdout,
    /slow.py,0,0,.*too slow/,
  );
});
