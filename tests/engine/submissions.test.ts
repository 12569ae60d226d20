// Tests the solutions in tests/data/submissions/, marked in the sandbox and in the local CPython.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { basename } from "node:path";
import { after, test } from "node:test";
import { withLocalPython } from "../../web/apps/cli/local-python.ts";
import { readText } from "../../web/build/files.ts";
import { Engine } from "../../web/engine/engine.ts";
import { gradeSubmission } from "../../web/engine/homework/grade.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import { listFiles } from "../sources.ts";
import { getFigures, lessons } from "./lessons.ts";
import { engine } from "./support.ts";

const submissions = listFiles(["tests/data/submissions"], /\.py$/).map((path) => {
  const [exercise, kind] = path.split("/").slice(-3);
  return { path, exercise, isRight: kind === "right", language: "python", code: readText(path) };
});

// Some solutions use the match statement.
const pythonExecutable = ["/usr/bin/python3", "python3"].find(
  (executable) =>
    spawnSync(executable, ["-c", "import sys; assert sys.version_info >= (3, 10)"]).status === 0,
);
const skip = !pythonExecutable && !process.env.CI && "Python 3.10 or later is not installed";
const timeoutSeconds = 5;
const localPythonEngine =
  pythonExecutable &&
  (await Engine.start(
    withLocalPython(spawnWorker, pythonExecutable, submissions, timeoutSeconds),
    2,
  ));
after(() => localPythonEngine?.pool.close());

/** The sandbox's expected error for each solution that must fail at run time. */
const expectedErrors = {
  "infinite_loop.py": /line \d+: choose\(\) does too much work/,
  "growing_allocation.py": /line 6: choose\(\) needs more than the limit of 64 MB/,
  "log_of_zero.py": /line 18: ValueError/,
};

function getChecks({ exercise, path }) {
  const lesson = lessons.find(({ slug }) => slug === `exercise-${exercise}`);
  const { checks } = getFigures(lesson).find((figure) => figure.assignment).assignment;
  if (basename(path) !== "slow_grid.py") return checks;
  // All runs of slow_grid.py would take 15 minutes. The limits apply per run, so one run shows that
  // it is within them; "a slow solution" below tests its decisions.
  return checks.map((check) => ({
    ...check,
    experiment: { ...check.experiment, runs: 1 },
    claims: [{ policy: "Submission", atMost: 1e9 }],
  }));
}

async function gradeAllChecks(targetEngine, checks, { language, code }) {
  const grades = [];
  for (const check of checks)
    grades.push(await gradeSubmission(targetEngine, check, { language, code }));
  return grades;
}

test("there are at least 60 solutions, both correct and incorrect", () => {
  assert.ok(submissions.length >= 60);
  assert.deepEqual(new Set(submissions.map(({ isRight }) => isRight)), new Set([true, false]));
});

for (const submission of submissions) {
  const { path, isRight } = submission;
  test(`${path.split("/").slice(-3).join("/")} gets the expected grades in the sandbox and in CPython`, {
    skip,
  }, async () => {
    const checks = getChecks(submission);
    const [sandboxGrades, nativeGrades] = await Promise.all(
      [engine, localPythonEngine].map((targetEngine) =>
        gradeAllChecks(targetEngine, checks, submission),
      ),
    );
    const expectedError = expectedErrors[basename(path)];
    if (expectedError) assert.match(sandboxGrades[1].error, expectedError);
    for (const [index, { passes, error, claimResults }] of sandboxGrades.entries()) {
      const { name, claims } = checks[index];
      const details = `${name}: ${claimResults[0].reason} In CPython: ${nativeGrades[index].claimResults[0].reason}`;
      assert.equal(nativeGrades[index].passes, passes, details);
      if (!expectedError) assert.equal(error, undefined);
      // This mistake shows only at an average of exactly 0, which `beta` rewards never give.
      const isLatent = basename(path) === "log_of_zero.py" && name.includes("between 0 and 1");
      if (isRight || "sameAs" in claims[0]) assert.equal(passes, isRight || isLatent, details);
    }
  });
}

test("a slow solution makes the reference's decisions", async () => {
  const { language, code } = submissions.find(({ path }) => path.endsWith("slow_grid.py"));
  const [, check] = getChecks({ exercise: "kl-ucb", path: "" });
  const shortCheck = { ...check, experiment: { ...check.experiment, horizon: 6 } };
  assert.ok((await gradeSubmission(engine, shortCheck, { language, code })).passes);
});
