import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { findCandidates } from "../../web/apps/cli/marking/candidates.ts";
import { listArchive } from "../../web/apps/cli/marking/export-files.ts";
import { findStudents } from "../../web/apps/cli/marking/students.ts";
import { readCode } from "../../web/engine/homework/submission.ts";
import {
  assertRows,
  createJavaScriptSource,
  createNotebook,
  createPythonSource,
  createZip,
  parseRows,
  runMark,
  writeFile,
  writeFiles,
} from "./marking.ts";

const [bestCode, goodCode, worstCode] = [0, 1, 2].map(createJavaScriptSource);
const identityKeys = ["student", "id", "total", "message"];
const markZip = (files, ...options) =>
  runMark(writeFile("export.zip", createZip(files)), ...options);
const listStudents = async (files) =>
  (await findStudents(await listArchive(Buffer.from(createZip(files))))).students;

async function findInUpload(name, bytes, sizeBytes = bytes.length) {
  return findCandidates([
    { name, path: name, size: sizeBytes, read: async () => Buffer.from(bytes) },
  ]);
}

test("a Canvas export has one row for each student, as a zip and as a directory", () => {
  const files = {
    "aone_11_901_ucb.js": bestCode,
    "aone_11_902_report.pdf": "%PDF",
    "btwo_LATE_12_903_hw_1_2_ucb-1.js": goodCode,
    "cthree_13_904_work.zip": createZip({ "work/ucb.js": bestCode, "__MACOSX/work/._ucb.js": "x" }),
    "dfour_14_905_essay.docx": "x",
    "efive_15_text.html": "<p>Sorry</p>",
    "fsix_16_906_old.js": worstCode,
    "fsix_16_907_new.js": goodCode,
    "müllerzoë_17_908_broken.zip": "PK truncated",
  };
  const result = markZip(files);
  assertRows(parseRows(result), identityKeys, [
    ["aone", "11", "5", ""],
    ["btwo", "12", "2", /^Best: /],
    ["cthree", "13", "5", ""],
    ["dfour", "14", "0", /^No \.py.* only essay\.docx$/],
    ["efive", "15", "0", /only text\.html$/],
    ["fsix", "16", "2", /^Several files .*: old\.js has 0, new\.js has 2 \| Best: /],
    ["müllerzoë", "17", "0", /^broken\.zip is not a readable zip archive/],
  ]);
  assert.equal(parseRows(result)[2].submission, "cthree_13_904_work.zip/work/ucb.js");
  assert.equal(runMark(writeFiles(files)).stdout, result.stdout);
});

test("Canvas's anonymous names are students, and one student's look-alike names are not", async () => {
  const getIds = async (fileNames) =>
    (await listStudents(Object.fromEntries(fileNames.map((fileName) => [fileName, bestCode])))).map(
      ({ identity }) => identity?.id,
    );
  assert.deepEqual(await getIds(["LATE_anon_a1B2c_7_x.js", "anon_12345_8_x.js"]), [
    "a1B2c",
    "12345",
  ]);
  assert.deepEqual(await getIds(["hw_1_2_a.js", "hw_1_2_b.js"]), [undefined, undefined]);
  assert.deepEqual(await getIds(["ada_1_2_a.js", "ada_1_3_a.txt"]), ["1"]);
  assert.deepEqual(await getIds(["a/x.js", "a/run_1_1_a.txt", "a/run_2_1_a.txt", "b.js"]), [
    undefined,
    undefined,
  ]);
  const ambiguousNames = ["a_1_2_x_3_assignsubmission_file_x.js", "b_4_5_x.js"];
  assert.deepEqual(await getIds(ambiguousNames), ["1", "4"]);
});

test("a Moodle export is read with and without directories, within an outer directory", () => {
  const files = {
    "Export/. Mononym_20_assignsubmission_file/ucb.js": bestCode,
    "Export/A One_21_assignsubmission_file/src/ucb.js": bestCode,
    "Export/A One_21_assignsubmission_onlinetext/onlinetext.html": "Done",
    "Export/A One_22_assignsubmission_file_/ucb.js": goodCode,
    "Export/B Two_23_assignsubmission_file_my_ucb.js": bestCode,
    "Export/C Three_24_assignsubmission_file/": "",
    "Export/emailed.js": bestCode,
  };
  assertRows(parseRows(markZip(files)), identityKeys, [
    [". Mononym", "20", "5", ""],
    ["A One", "21", "5", ""],
    ["A One", "22", "2", /^Best/],
    ["B Two", "23", "5", ""],
    ["C Three", "24", "0", "No file was submitted"],
    ["", "", "5", ""],
  ]);
});

test("a Blackboard export uses the receipts' names and the latest attempt with files", () => {
  const formatFileName = (user, day, suffix) =>
    `HW_1_${user}_attempt_2026-03-0${day}-10-00-00${suffix}`;
  const files = {
    [formatFileName("a_one", 1, ".txt")]: "Name: A One (a_one)\r\nAssignment: HW_1\r\n",
    [formatFileName("a_one", 1, "_ucb.js")]: bestCode,
    [formatFileName("a_one", 2, ".txt")]: "Name: A One (a_one)\r\nAssignment: HW_1\r\n",
    [formatFileName("a_one", 2, "_ucb.js")]: goodCode,
    [formatFileName("a_one", 3, ".txt")]: "Name: A One (a_one)\r\nComments:\r\nSorry (again)\r\n",
    [formatFileName("b2", 1, ".txt")]: "Name: B Two (b2)\n",
    [formatFileName("c3", 1, "_ucb.js")]: bestCode,
  };
  assertRows(parseRows(markZip(files)), identityKeys, [
    ["A One", "a_one", "2", /^Of 3 attempts, the latest with files was read \| Best/],
    ["B Two", "b2", "0", "No file was submitted"],
    ["", "c3", "5", ""],
  ]);
});

test("a Gradescope export has a row for each submitter", () => {
  const metadata = `---
submission_1:
  :submitters:
  - :name: A One
    :sid: '007'
  - :name: "B Tw\\xF6"
    :sid:
    :email: b@example.org
  :created_at: 2026-03-01 10:00:00.000000000 Z
  :history: []
submission_2:
  :submitters:
  - :name: C Three
    :sid: 0123
`;
  const files = {
    "assignment_9_export/submission_metadata.yml": metadata,
    "assignment_9_export/submission_1/ucb.js": bestCode,
  };
  assertRows(parseRows(markZip(files)), identityKeys, [
    ["A One", "007", "5", ""],
    ["B Twö", "b@example.org", "5", ""],
    ["C Three", "0123", "0", "No file was submitted"],
  ]);
  assert.match(markZip(files, "--format", "gradescope").stderr, /from Gradescope with 3 students/);
});

test("in a plain directory a helper has no row, and a student without a policy has one", async () => {
  const policyCode = createPythonSource(0, "import math, helpers\nfrom random import random");
  const students = await listStudents({
    "a/helpers.py": "x = 1",
    "a/plot.py": "import ucb",
    "a/ucb.py": policyCode,
    "b/report.pdf": "%PDF",
    "c.zip": createZip({ "ucb.py": policyCode }),
    "section/d.py": policyCode,
    "section/e.py": policyCode,
    "section/f.py": "",
    "section/helpers.py": "x = 1",
    "section/math/a.py": "x = 1",
    "section/math/ucb.py": policyCode,
    "section/random.py": "class UCB:\n  def choose(self, t): pass",
  });
  assert.deepEqual(
    students.map(({ path, files }) => [path, files.map(({ name }) => name).join()]),
    [
      ["a/", "helpers.py,plot.py,ucb.py"],
      ["b/", "report.pdf"],
      ["c.zip", "c.zip"],
      ["section/d.py", "d.py,helpers.py"],
      ["section/e.py", "e.py,helpers.py"],
      ["section/f.py", "f.py"],
      ["section/math/", "a.py,ucb.py"],
      ["section/random.py", "random.py"],
    ],
  );
});

test("every student of every site has exactly one row, whatever the files' names", async () => {
  const pathFormatters = [
    (id, index, uploadName) => `name_${id}_${1000 * id + index}_${uploadName}`,
    (id, _, uploadName) => `Full Name_${id}_assignsubmission_file/${uploadName}`,
    (id, _, uploadName) => `Full Name_${id}_assignsubmission_file_${uploadName}`,
    (id, _, uploadName) => `HW 1_${id}_attempt_2026-03-01-10-00-00_${uploadName}`,
  ];
  const fileNameArbitrary = fc
    .tuple(
      fc.array(fc.constantFrom("a", "_", "1", "_2_", " ", "é", "LATE", "-1", "text"), {
        minLength: 1,
      }),
      fc.constantFrom(".py", ".txt", ".zip", ".ipynb", ".html", ""),
    )
    .map(([parts, extension]) => parts.join("") + extension);
  const uploadsArbitrary = fc.array(fc.array(fileNameArbitrary, { minLength: 1 }), {
    minLength: 2,
  });
  const property = fc.asyncProperty(
    fc.constantFrom(...pathFormatters),
    uploadsArbitrary,
    async (formatPath, uploadLists) => {
      const paths = uploadLists.flatMap((fileNames, id) =>
        fileNames.map((name, index) => formatPath(id, index, name)),
      );
      const students = await listStudents(Object.fromEntries(paths.map((path) => [path, "x"])));
      assert.deepEqual(
        students.map(({ identity }) => +identity.id).sort(),
        [...uploadLists.keys()].sort(),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("archives over a limit are rejected with that limit", async () => {
  const createNestedZip = (depth) =>
    depth ? createZip({ "in.zip": createNestedZip(depth - 1) }) : createZip({ "a.js": bestCode });
  assert.equal((await findInUpload("a.zip", createNestedZip(1)))[0].name, "a.zip/in.zip/a.js");
  assert.match(
    await findInUpload("a.zip", createNestedZip(2)),
    /deeper than the limit of 2 archives/,
  );
  assert.match(await findInUpload("a.zip", "", 100e6 + 1), /larger than the limit of 100 MB/);
  assert.match(await findInUpload("a.ipynb", "", 50e6 + 1), /larger than the limit of 50 MB/);
  const createZipOfFiles = (fileCount, getContent) =>
    createZip(
      Object.fromEntries(Array.from({ length: fileCount }, (_, i) => [`${i}.js`, getContent(i)])),
    );
  assert.match(
    await findInUpload("a.zip", createZipOfFiles(1001, String)),
    /limit of 1000 source files/,
  );
  assert.match(
    await findInUpload("a.zip", createZipOfFiles(9, createJavaScriptSource)),
    /limit of 8 files/,
  );

  const largeFile = { size: 90e6, read: async () => Buffer.from("{}") };
  const files = ["a.json", "b.json", "c.json"].map((name) => ({ ...largeFile, name, path: name }));
  assert.match(await findCandidates(files), /c\.json exceeds the limit of 200 MB for one student/);
});

test("an entry with a false size or a path outside its archive is not read", async () => {
  const archive = Buffer.from(createZip({ "a.js": bestCode + " ".repeat(1e6) }));
  const sizeOffset = archive.indexOf("PK\x01\x02", 0, "latin1") + 24;
  archive.writeUInt32LE(100, sizeOffset);
  assert.match(await findInUpload("a.zip", archive), /a\.js: too many bytes/);
  for (const entryPath of ["../a.js", "/a.js", "..\\a.js", "b/../../a.js"])
    assert.match(
      await findInUpload("a.zip", createZip({ [entryPath]: bestCode })),
      /outside its archive/,
    );
});

test("Python source is decoded as its coding line declares", () => {
  const decodeSource = (text) => readCode("a.py", Buffer.from(text, "latin1")).code;
  for (const header of ["# -*- coding: latin-1 -*-", "#!/bin/python\n# coding=cp1252"])
    assert.equal(decodeSource(`${header}\né = 1`), `${header}\né = 1`);
  assert.throws(() => decodeSource("x = 1\n# coding: latin-1\né = 1"), /not UTF-8/);
});

test("--format gradescope marks a directory as one student's submission", () => {
  const markFiles = (files) =>
    JSON.parse(runMark(writeFiles(files), "--format", "gradescope").stdout);
  const { score, tests } = markFiles({ "src/ucb.js": goodCode, "plot.py": "print(1)" });
  assert.equal(score, 2);
  assertRows(
    tests,
    ["name", "score", "max_score", "status", "visibility", "output"],
    [
      ["Good", 2, 2, "passed", "after_published", ""],
      ["Best", 0, 3, "failed", "after_published", /regret 1\b/],
    ],
  );
  const emptyResult = markFiles({});
  assert.deepEqual([emptyResult.score, emptyResult.output], [0, "No file was submitted"]);
});

test("a notebook is marked, and its errors are located by cell", () => {
  const files = {
    "a.ipynb": createNotebook(
      "%matplotlib inline\nimport matplotlib",
      createPythonSource("ARM"),
      "ARM = 0",
    ),
    "b.ipynb": createNotebook("import math", "\n\nx = 1 / 0", createPythonSource("x")),
    "c.ipynb": createNotebook("print(1)"),
  };
  assertRows(
    parseRows(markZip(files)),
    ["submission", "total", "message"],
    [
      ["a.ipynb", "5", ""],
      ["b.ipynb", "0", /cell 2, line 3: ZeroDivisionError/],
      ["c.ipynb", "0", "The file defines no class named Policy"],
    ],
  );
});
