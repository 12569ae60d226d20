import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "../../web/engine/engine.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import {
  createJavaScriptPolicy,
  createTemplatePolicy,
  createThreeArmExperiment,
} from "./custom-code.ts";
import { engine, runCli, runExperiment } from "./support.ts";

const createRound3Policy = (body) => createJavaScriptPolicy(`if (t === 3) { ${body} } return 0;`);
const rarelyThrowingPolicy = createJavaScriptPolicy(
  "if (Math.random() < 0.001) throw new Error('unlucky'); return 0;",
);

const errorCases = [
  [
    "an infinite loop",
    createRound3Policy("for (;;) { try { for (;;); } catch {} }"),
    /^run 1, round 3, line 3: choose\(\) does too much work/,
  ],
  [
    "a non-terminating built-in",
    createRound3Policy("Array.prototype.includes.call({ length: 2 ** 50 }, 1);"),
    /^run 1, round 3(, line 3)?: choose\(\) does too much work/,
  ],
  [
    "unbounded allocation",
    createRound3Policy("const all = []; for (;;) try { all.push(new ArrayBuffer(1e7)); } catch {}"),
    /^run 1, round 3(, line 3)?: choose\(\) needs more than the limit of 64 MB/,
  ],
  [
    "infinite recursion",
    createRound3Policy("const f = () => f() + 1; f();"),
    /^run 1, round 3, line 3: .*stack overflow/,
  ],
  [
    "a thrown error",
    createJavaScriptPolicy("return 0;", { learn: "null.x;" }),
    /^run 1, round 1, line 4: TypeError/,
  ],
  ["a thrown value", createRound3Policy("throw { why: 1 };"), /^run 1, round 3: {"why":1}$/],
  ["bad syntax", createJavaScriptPolicy("return (;"), /^line 3: SyntaxError/],
  [
    "a misspelt function",
    createRound3Policy("'é'; Math.max(Math.sqr(Math.abs(t)), 1);"),
    /^run 1, round 3, line 3: TypeError: Math.sqr is not a function$/,
  ],
  ...[
    ["espilon", "epsilon"],
    ["eps", "epsilon"],
    ["C", "c"],
  ].map(([readName, declaredName]) => [
    `the parameter ${declaredName}, read as ${readName},`,
    {
      ...createRound3Policy(`return +(0.5 < problem.parameters.${readName});`),
      parameters: { [declaredName]: 1 },
    },
    new RegExp(
      `^run 1, round 3: the code reads parameters.${readName}, but the parameter is named ${declaredName}$`,
    ),
  ]),
  ["no create()", { kind: "custom", code: "" }, /must define a function named create/],
  [
    "no learn()",
    { kind: "custom", code: "const create = () => ({ choose() {} });" },
    /function named learn/,
  ],
  [
    "an out-of-range arm",
    createRound3Policy("return 3;"),
    /^run 1, round 3: choose\(\) returned 3, but an arm is a whole number from 0 to 2/,
  ],
  ["a fractional arm", createRound3Policy("return 0.5;"), /returned 0.5, but/],
  ["NaN", createRound3Policy("return 0 / 0;"), /returned NaN, but/],
  ["no arm", createRound3Policy("return;"), /round 3: choose\(\) returned undefined/],
  ["a string for an arm", createRound3Policy("return '1';"), /returned "1", which is not a number/],
  [
    "an invalid Beta parameter",
    createRound3Policy("random.beta(0, NaN);"),
    /line 3: RangeError: random.beta\(\) needs .* not 0 and NaN/,
  ],
];

const validPolicies = [{ kind: "ucb1" }, createTemplatePolicy("Thompson")];
const { policies: expectedPolicies } = await runExperiment(createThreeArmExperiment(validPolicies));

for (const [caseName, policy, expectedMessage] of errorCases) {
  test(`${caseName} stops only that policy`, async () => {
    const { policies } = await runExperiment(
      createThreeArmExperiment([...validPolicies, { ...policy, label: "Bad" }]),
    );
    assert.match(policies.pop().error, expectedMessage);
    assert.deepEqual(policies, expectedPolicies);
  });
}

test("code may supply its own default for a parameter, and the log reports the missing parameter", async () => {
  const body = "const { beta = 1, eta } = problem.parameters; return beta * eta;";
  const policy = { ...createJavaScriptPolicy(body), parameters: { eta: 2, unused: 0 } };
  const [{ error, log, regret }] = (await runExperiment(createThreeArmExperiment([policy])))
    .policies;
  assert.deepEqual(
    [error, log],
    [undefined, "parameters.beta is undefined, since no parameter has that name."],
  );
  assert.ok(Math.abs(regret.mean.at(-1) - 40 * 0.3) < 1e-9);
});

test("code has no page, network, storage, files or clock", async () => {
  const globalNames =
    "window self document fetch XMLHttpRequest WebSocket localStorage indexedDB require process std os Date performance setTimeout postMessage importScripts WebAssembly".split(
      " ",
    );
  const body = `console.log(${JSON.stringify(globalNames)}.filter((name) => name in globalThis || name in random.uniform.constructor("return this")())); return 0;`;
  const { policies } = await runExperiment(
    createThreeArmExperiment([createJavaScriptPolicy(body)], { horizon: 1 }),
  );
  assert.equal(policies[0].log, "[]");
});

test("the log is truncated at 100 lines, and comes from the first run or from the failed run", async () => {
  const verbosePolicy = createJavaScriptPolicy(
    "console.log(t, 'x'.repeat(1000), [1, NaN]); return 0;",
  );
  const failingPolicy = createJavaScriptPolicy(
    "if (t === 1) u = Math.random(); if (t === 2) console.log(u); if (t === 3 && u < 0.1) throw 1; return 0;",
    { top: "let u;" },
  );
  const { policies } = await runExperiment(
    createThreeArmExperiment([verbosePolicy, failingPolicy], { horizon: 150, runs: 60 }),
  );
  const lines = policies[0].log.split("\n");
  assert.deepEqual([lines.length, lines[99].length, lines[99].slice(0, 5)], [101, 301, "100 x"]);
  assert.match(lines[100], /at most 100 lines/);
  assert.doesNotMatch(policies[1].error, /^run 1,/);
  assert.ok(Number(policies[1].log) < 0.1);
});

test("the first error is reported for any worker count, and other policies' pairs and sweeps are unaffected", async () => {
  const experiment = createThreeArmExperiment(
    [{ kind: "thompson" }, rarelyThrowingPolicy, { kind: "ucb1" }, createTemplatePolicy("UCB1")],
    { runs: 200 },
  );
  const sweep = { x: { path: "horizon", values: [1, 2, 3, 20, 40] } };
  const singleWorkerEngine = await Engine.start(spawnWorker, 1);
  for (const document of [experiment, { ...experiment, sweep }]) {
    for (const referenceIndex of [undefined, 0, 1]) {
      const [report, serialReport] = await Promise.all(
        [engine, singleWorkerEngine].map((targetEngine) =>
          targetEngine.run(targetEngine.check(document), { reference: referenceIndex }),
        ),
      );
      assert.deepEqual(report, serialReport);
      const [firstPolicy, failedPolicy, ...otherPolicies] = report.policies;
      assert.match(failedPolicy.error, /^run \d+, round \d+, line 3: Error: unlucky/);
      for (const { error, runs, regret } of [firstPolicy, ...otherPolicies]) {
        assert.deepEqual([error, runs], [undefined, 200]);
        assert.ok(regret.mean.every(Number.isFinite));
      }
      for (const { differences } of otherPolicies)
        assert.equal(Boolean(differences), referenceIndex === 0);
    }
  }
  singleWorkerEngine.pool.close();
});

test("if no worker can start, custom code is rejected and built-in policies run", async () => {
  const workerlessEngine = await Engine.start(() => {
    throw new Error("forbidden");
  }, 2);
  const { policies } = await runExperiment(
    createThreeArmExperiment(validPolicies),
    workerlessEngine,
  );
  assert.deepEqual(policies[0], expectedPolicies[0]);
  assert.match(policies[1].error, /only in a worker, and this site forbids workers/);
});

test("the command line runs custom code, and on an error prints the other results and exits 1", () => {
  const validResult = runCli(
    ["run", "-", "--format", "json"],
    JSON.stringify(createThreeArmExperiment(validPolicies)),
  );
  assert.deepEqual(
    [validResult.status, JSON.parse(validResult.stdout).policies],
    [0, expectedPolicies],
  );
  const failedResult = runCli(
    ["run", "-"],
    JSON.stringify(
      createThreeArmExperiment([
        validPolicies[0],
        createRound3Policy("console.log('so \\x1b[2J far'); return -1;"),
      ]),
    ),
  );
  assert.equal(failedResult.status, 1);
  assert.match(failedResult.stdout, /^UCB1 +\d/m);
  assert.match(failedResult.stdout, /^Your own code printed:\n +so {2}\[2J far$/m);
  assert.match(
    failedResult.stderr,
    /Your own code stopped: run 1, round 3: choose\(\) returned -1/,
  );
});
