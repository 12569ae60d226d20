import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Gradebook } from "../../web/apps/cli/marking/gradebook.ts";
import {
  armAssignment,
  createJavaScriptSource,
  runMark,
  writeFile,
  writeFiles,
} from "./marking.ts";

/** Each of `totals` is a student's ID, total out of 5, and optional name. */
async function fillGradebook(text, totals, columnName) {
  const gradebook = await Gradebook.read(writeFile("grades.csv", text), "Best arm", columnName);
  const marks = totals.map(([id, total, name = ""]) => ({
    student: { identity: { site: gradebook.site, id, name } },
    path: id,
    total,
    notes: [],
  }));
  return gradebook.fillMarks(armAssignment, marks);
}

const formatCanvas = (
  grades,
  title = "Best arm",
) => `\ufeffStudent,ID,SIS User ID,Section,Quiz (7),${title} (8),Final Score
,,,,,Manual Posting,
    Points Possible,,,,20.00,10.00,(read only)
"One, A",11,007,-,3.50,${grades[0]},=1
"Two, B",12,008,S1,,${grades[1]},
"Three, C",13,009,S1,,EX,
"Four, D",14,010,S1,,,
`;

test("--gradebook changes only the assignment's cells, and names the exceptions", () => {
  const gradebookPath = writeFile("grades.csv", formatCanvas(["", "9.00"]));
  const exportDirectory = writeFiles({
    "onea_11_1_ucb.js": createJavaScriptSource(1),
    "twob_12_2_report.pdf": "%PDF",
    "threec_13_3_ucb.js": createJavaScriptSource(0),
    "dropped_99_4_ucb.js": createJavaScriptSource(0),
  });
  const { status, stdout, stderr } = runMark(exportDirectory, "--gradebook", gradebookPath);
  // Papa Parse quotes a cell that starts with a space.
  const expectedCsv = formatCanvas([4, 0]).replace("    Points Possible", '"$&"');
  assert.deepEqual([status, stdout], [0, expectedCsv]);
  assert.equal(readFileSync(gradebookPath, "utf8"), formatCanvas(["", "9.00"]));
  for (const linePattern of [
    /^No row for dropped_99_4_ucb\.js, whose grade is 10\.$/m,
    /^twob_12_2_report\.pdf: No \.py/m,
    /^Two, B: 0 replaces 9\.00\.$/m,
    /^Three, C stays excused\.$/m,
    /^Four, D has no submission/m,
    /^Filled 2 rows of the column "Best arm", scaled from 5 to 10 points\.$/m,
  ])
    assert.match(stderr, linePattern);
  const unmatchedResult = runMark(writeFiles({ "a.js": "" }), "--gradebook", gradebookPath);
  assert.deepEqual([unmatchedResult.status, unmatchedResult.stdout], [2, ""]);
  assert.match(unmatchedResult.stderr, /No submission matches a row/);
});

test("a column is inferred only where no grade could be overwritten", async () => {
  const totals = [["11", 5]];
  const similarTitleResult = await fillGradebook(formatCanvas(["", ""], "HW2: Best Arm"), totals);
  assert.match(similarTitleResult.text, /3\.50,10,/);
  for (const text of [formatCanvas(["", ""], "HW2"), formatCanvas(["", "1"], "Best arm I")])
    await assert.rejects(fillGradebook(text, totals), /Give --column one of "Quiz \(7\)", "/);
  assert.match((await fillGradebook(formatCanvas(["", ""]), totals, "Quiz")).text, /-,20,,=1/);
  await assert.rejects(
    fillGradebook(formatCanvas(["", ""]), totals, "Exam"),
    /no column named "Exam"/,
  );
});

test("a localised Moodle worksheet preserves its decimal comma, and fills the rows of a group's members", async () => {
  const formatWorksheet = (grades) =>
    [
      "ID,Name,Matrikel,Status,Gruppe,Bewertung,Bestwertung,Änderbar",
      `Teilnehmer/in5,A One,100,"Abgegeben\n",Team A,${grades[0]},"1,50",Ja`,
      `Teilnehmer/in6,B Two,101,Abgegeben,Team B,${grades[1]},"1,50",Ja`,
      `Teilnehmer/in7,C Three,102,Abgegeben,Team B,${grades[2]},"1,50",Ja`,
      "",
    ].join("\n");
  const emptyWorksheet = formatWorksheet(["", "", ""]);
  const individualResult = await fillGradebook(emptyWorksheet, [["6", 2, "B Two"]]);
  assert.equal(individualResult.text, formatWorksheet(["", '"0,6"', ""]));
  const groupResult = await fillGradebook(emptyWorksheet, [["5", 5, "Team B"]]);
  assert.equal(groupResult.text, formatWorksheet(["", '"1,5"', '"1,5"']));
  await assert.rejects(
    fillGradebook(emptyWorksheet.replaceAll("1,50", "Fail\nPass"), []),
    /no column for grades/,
  );
});

test("a Blackboard Grade Center preserves its quotes and line endings", async () => {
  const formatGradeCenter = (grade) =>
    `"Last Name","First Name","Username","Total [Total Pts: up to 1,000 Score] |1","HW [Total Pts: 1,000 Score] |2"\r
"One","A","A_One","","${grade}"\r
`;
  const { text } = await fillGradebook(formatGradeCenter("Needs Grading"), [["a_one", 2]]);
  assert.equal(text, formatGradeCenter("400"));
  const mixedEndingsResult = await fillGradebook(formatGradeCenter("").replace(/\r\n$/, "\n"), [
    ["a_one", 2],
  ]);
  assert.equal(mixedEndingsResult.text, text);
});

test("a file that is not a gradebook is rejected with the cause", async () => {
  for (const [content, expectedMessage] of [
    ["", /does not start with the headings/],
    ["name,mark,notes\nA,1,\n", /does not start with the headings/],
    [Buffer.from("\ufeffStudent", "utf16le"), /grades\.csv is not UTF-8/],
    [`${formatCanvas(["", ""])}"Five, E,15`, /row 8: Quoted field unterminated/],
    [`${formatCanvas(["", ""])}Five, E,15,011,S1,,,0`, /row 8: it has more cells than headings/],
  ])
    await assert.rejects(fillGradebook(content, []), expectedMessage);
});

test("the summary names a student whose code failed, with the cause", async () => {
  const gradebookPath = writeFile("grades.csv", formatCanvas(["", ""]));
  const gradebook = await Gradebook.read(gradebookPath, "Best arm");
  const student = { identity: { site: gradebook.site, id: "11", name: "" } };
  const marks = [
    { student, path: "ucb.py", total: 0, codeError: "line 1: SyntaxError", notes: [] },
  ];
  const { summary } = gradebook.fillMarks(armAssignment, marks);
  assert.match(summary[0], /^One, A.* gets 0, and the code failed: line 1: SyntaxError$/);
});
