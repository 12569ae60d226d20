import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Engine } from "../../web/engine/engine.ts";
import { readCode } from "../../web/engine/homework/submission.ts";
import { RunLog } from "../../web/engine/interpreter/runtime.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import { getTemplateCode, getTemplates } from "../../web/panels/editor/code-editor/templates.ts";
import {
  createJavaScriptPolicy,
  createPythonPolicy,
  createTemplatePolicy,
  createThreeArmExperiment,
} from "./custom-code.ts";
import {
  assertNear,
  engine,
  getFinalEstimate,
  getFrame,
  readData,
  runExperiment,
} from "./support.ts";

const getTemplateInBothLanguages = (templateName) =>
  ["javascript", "python"].map((language) => createTemplatePolicy(templateName, language));
const captureLog = async (policy, horizon = 1) => {
  const [{ error, log }] = (
    await runExperiment(createThreeArmExperiment([policy], { horizon, runs: 1 }))
  ).policies;
  assert.equal(error, undefined);
  return log;
};
const assertSameRegret = (actual, expected) => {
  const [a, b] = [getFinalEstimate(actual), getFinalEstimate(expected)];
  assertNear(a.mean, b.mean, 4 * Math.hypot(a.stderr, b.stderr), actual.label);
};

const linearEnvironment = {
  kind: "linear",
  actionSet: { kind: "fresh", count: 4 },
  theta: [0.5, -1],
};
const mSetsEnvironment = { kind: "m-sets", m: 2, means: [0.2, 0.6, 0.3, 0.9] };
const riverSwim = { kind: "riverswim", states: 3, length: 5 };
const environments = {
  finite: createThreeArmExperiment([]).environment,
  linear: linearEnvironment,
  contextual: readData("released/contextual-synthetic.json").environment,
  semibandit: { kind: "paths", rows: 3, cols: 3 },
  mdp: { ...riverSwim, knownRewards: false },
};

test("each template plays the same in both languages, and can be watched", async () => {
  for (const [family, environment] of Object.entries(environments)) {
    const [firstTemplate] = getTemplates(family);
    const [defaultPolicy] = engine.check({ environment, policies: [{ kind: "custom" }] }).experiment
      .policies;
    assert.equal(defaultPolicy.code, getTemplateCode(firstTemplate, "javascript"));
    const experiment = { environment, horizon: 30, runs: 40 };
    for (const { name } of getTemplates(family)) {
      const policies = getTemplateInBothLanguages(name);
      const [javaScriptReport, pythonReport] = (await runExperiment({ ...experiment, policies }))
        .policies;
      assert.equal(pythonReport.error, undefined, name);
      // Python has its own generator, so only a deterministic template reproduces the JavaScript
      // run exactly.
      if (/random/.test(policies[1].code)) assertSameRegret(pythonReport, javaScriptReport);
      else assert.deepEqual(pythonReport.regret, javaScriptReport.regret, name);
      assert.equal((await getFrame({ ...experiment, policies }, 9, { policy: 1 })).round, 9);
    }
  }
});

test("UCB1 in Python makes the built-in policy's every choice, with any number of workers", async () => {
  const environment = { kind: "beta", means: [0.5, 0.4, 0.2] };
  const policies = [
    { kind: "ucb1", ties: "first" },
    ...getTemplateInBothLanguages("UCB1"),
    createTemplatePolicy("Thompson", "python"),
  ];
  const validatedExperiment = engine.check({ environment, policies, horizon: 300, runs: 8 });
  const report = await engine.run(validatedExperiment, { reference: 1 });
  assert.deepEqual(new Set(report.policies[2].differences.regret.mean), new Set([0]));
  assertNear(
    getFinalEstimate(report.policies[2]).mean,
    getFinalEstimate(report.policies[0]).mean,
    1e-9,
  );
  const singleWorker = await Engine.start(spawnWorker, 1);
  assert.deepEqual(await singleWorker.run(validatedExperiment, { reference: 1 }), report);
  singleWorker.pool.close();
});

test("a replay repeats its run, and inspect() changes nothing", async () => {
  const extraMethods =
    "def inspect(self): return [random.random(), None, {'mean': 1, 'variance': 2}]";
  const policy = createPythonPolicy("return random.randrange(3)", {
    top: "import random",
    more: extraMethods,
  });
  const experiment = createThreeArmExperiment([policy], { horizon: 150, runs: 1 });
  const frame = await getFrame(experiment, 150);
  assert.equal(
    frame.primaryTotal,
    getFinalEstimate((await runExperiment(experiment)).policies[0]).mean,
  );
  assert.match(JSON.stringify(frame.arms[2].shape), /"mean":1.*"variance":2/);
});

test("Python code receives exact parameters, prints as CPython does, and may have annotations", async () => {
  const body = `p: List[int] = self.problem.parameters
print("é", p["c"] == p.c == 1e-7 / 3, p.get("d", 2), end="; ")
print(math.comb(5, 2), math.hypot(3, 4), math.log1p(1e-20), math.prod([2, 3]))`;
  const policy = createPythonPolicy(body, { top: "import math; from typing import List" });
  assert.equal(
    await captureLog({ ...policy, parameters: { c: 1e-7 / 3 } }),
    "é True 2; 10 5.0 1e-20 6",
  );
});

test("a defaulted parameter is not reported as misspelt if the similar parameter is also read", async () => {
  const body =
    "p = self.problem.parameters\nprint(p.get('epsilon_min', 0) if t == 1 else p['epsilon'])";
  assert.equal(
    await captureLog({ ...createPythonPolicy(body), parameters: { epsilon: 0.5 } }, 2),
    "0\n0.5",
  );
});

test("a file is read in the encoding of its coding line", async () => {
  for (const [encoding, bytes, expectedLog] of [
    ["latin-1", "\xe9", "é"],
    ["cp1251", "\xe9", "й"],
    ["shift_jis", "\x95\x5c", "表"],
  ]) {
    const { code } = createPythonPolicy(`print("${bytes}")`, {
      top: `# -*- coding: ${encoding} -*-`,
    });
    const submission = readCode("a.py", Buffer.from(code, "latin1"));
    assert.equal(await captureLog({ kind: "custom", ...submission }), expectedLog);
  }
  assert.equal(
    await captureLog(createPythonPolicy('print("é й")', { top: "# coding: latin-1" })),
    "é й",
  );
  assert.throws(() => readCode("a.py", Buffer.from("# \xe9", "latin1")), /is not UTF-8/);
});

test("a log is the same however its text is split into writes", () => {
  const writesArbitrary = fc.array(
    fc.constantFrom("\n", "a", "x".repeat(170), "\n".repeat(40), ""),
    {
      maxLength: 12,
    },
  );
  const property = fc.property(writesArbitrary, (texts) => {
    const [chunkedLog, singleWriteLog] = [new RunLog(), new RunLog()];
    for (const text of texts) chunkedLog.write(text);
    singleWriteLog.write(texts.join(""));
    assert.equal(String(chunkedLog), String(singleWriteLog));
    assert.ok(String(singleWriteLog).split("\n").length <= 101);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

const createRound3Policy = (body) =>
  createPythonPolicy(`if t == 3:\n    ${body.replaceAll("\n", "\n    ")}`);
const createPythonFromCode = (code) => ({ kind: "custom", language: "python", code });

const errorCases = [
  [createRound3Policy("f = lambda: f() + 1\nf()"), /line 7: RecursionError/],
  [
    createPythonPolicy("", { learn: "[][1]" }),
    /^run 1, round 1, line 9: IndexError: list index out of range$/,
  ],
  [createPythonPolicy("if t\n  pass"), /^line 6: SyntaxError/],
  [
    createRound3Policy("import numpy as np"),
    /line 7: ModuleNotFoundError: No module named 'numpy'; .* only Python's standard library.* --python/,
  ],
  [createRound3Policy("import sys; sys.exit('done')"), /line 7: SystemExit: done$/],
  [
    { ...createPythonPolicy("self.problem.parameters.get('C', 2)"), parameters: { c: 1 } },
    /line 6: the code reads parameters\['C'\], but the parameter is named c$/,
  ],
  [
    { ...createPythonPolicy("'epsillon' in self.problem.parameters"), parameters: { epsilon: 1 } },
    /line 6: .*'epsillon'.*named epsilon$/,
  ],
  [
    createRound3Policy("self.problem.parameters['eta']"),
    /KeyError: 'eta' is not given; there is none/,
  ],
  [
    createRound3Policy("self.problem.k"),
    /'k' is not given; there is arms, horizon, parameters, random$/,
  ],
  [createRound3Policy("return None"), /round 3: choose\(\) returned None, which is not a number/],
  [createRound3Policy("return 3"), /returned 3, but an arm is a whole number from 0 to 2/],
  [createPythonPolicy("x =\u00a01"), /^line 6: SyntaxError: .*a no-break space/],
  [createPythonFromCode("x = 1"), /must define a class named Policy/],
  [
    createPythonFromCode("class Policy:\n def __init__(self, arms, horizon): pass"),
    /must have __init__\(self, problem\)/,
  ],
  [
    createPythonFromCode(createPythonPolicy("").code.replace("self, t)", "self)")),
    /choose\(\) must take \(self, t\)/,
  ],
  [createPythonFromCode(createTemplatePolicy("UCB1").code), /^this looks like JavaScript/],
  [
    { ...createTemplatePolicy("UCB1", "python"), language: "javascript" },
    /^this looks like Python/,
  ],
];

test("an error gives its line and Python's message, and stops only that policy", async () => {
  const validPolicy = createTemplatePolicy("Thompson", "python");
  const [expectedReport] = (
    await runExperiment(createThreeArmExperiment([validPolicy], { runs: 1 }))
  ).policies;
  const policies = [
    validPolicy,
    ...errorCases.map(([policy], index) => ({ ...policy, label: `${index}` })),
  ];
  const [validReport, ...failedReports] = (
    await runExperiment(createThreeArmExperiment(policies, { runs: 1 }))
  ).policies;
  for (const [index, { error }] of failedReports.entries())
    assert.match(error, errorCases[index][1]);
  assert.deepEqual(validReport, expectedReport);
});

test("in a semibandit, CombUCB in Python has the built-in policy's regret, and random costs play uniformly", async () => {
  const policies = [
    { kind: "comb-ucb", ties: "first" },
    createTemplatePolicy("CombUCB", "python"),
    { kind: "custom" },
  ];
  const [builtInReport, customReport, randomReport] = (
    await runExperiment({ environment: mSetsEnvironment, policies, horizon: 100, runs: 60 })
  ).policies;
  assertSameRegret(customReport, builtInReport);
  assertNear(
    getFinalEstimate(randomReport).mean,
    100 * (1 - 0.5),
    4 * getFinalEstimate(randomReport).stderr,
  );
});

test("a semibandit plays the returned set, and rejects a set that is not an action", async () => {
  const runPolicy = async (environment, policy) =>
    (await runExperiment({ environment, policies: [policy], horizon: 10, runs: 1 })).policies[0];
  const fixedLosses = { kind: "m-sets", m: 2, table: Array(10).fill([0.25, 0.5, 0, 1]) };
  const { regret, log } = await runPolicy(
    fixedLosses,
    createPythonPolicy("return (3, 0)", { learn: "print(arm, reward)" }),
  );
  assert.deepEqual([regret.mean.at(-1), log.split("\n")[0]], [10, "[3, 0] [1.0, 0.25]"]);
  const gridEnvironment = { kind: "paths", rows: 2, cols: 2 };
  for (const [environment, returnExpression, expectedMessage] of [
    [mSetsEnvironment, "[0]", /\[0\], which is not one of this problem's actions/],
    [mSetsEnvironment, "[1, 1]", /not one of/],
    [mSetsEnvironment, "[0, 1, 2]", /not one of/],
    [mSetsEnvironment, "[0, 4]", /a list with 4, but a coordinate is a whole number from 0 to 3/],
    [mSetsEnvironment, "[0, 1, 2, 3, 0]", /more coordinates than there are/],
    [mSetsEnvironment, "1", /returned 1, which is not a list/],
    [gridEnvironment, "[0, 1]", /not one of/],
  ]) {
    for (const policy of [
      createPythonPolicy(`return ${returnExpression}`),
      createJavaScriptPolicy(`return ${returnExpression};`),
    ])
      assert.match((await runPolicy(environment, policy)).error, expectedMessage);
  }
  for (const policy of [
    createPythonPolicy("self.problem.oracle([1])"),
    createJavaScriptPolicy("problem.oracle([1]);"),
  ])
    assert.match(
      (await runPolicy(mSetsEnvironment, policy)).error,
      /needs a finite cost for each of the 4/,
    );
});

test("in an MDP, a policy observes each transition, and custom PSRL has the built-in one's regret", async () => {
  const transitions = [
    [1, 0],
    [0, 1],
    [1, 0],
    [0, 1],
  ];
  const environment = {
    kind: "mdp",
    transitions,
    rewards: [
      [0.25, 0],
      [0, 1],
    ],
    length: 3,
  };
  const code = `class Policy:
    def __init__(self, p): print(p.states, p.actions, p.length, p.rewards)
    def choose(self, t, state, step): return int(step == 1)
    def learn(self, *move): print(*move)`;
  const [{ log, regret }] = (
    await runExperiment({
      environment,
      policies: [createPythonFromCode(code)],
      horizon: 1,
      runs: 1,
    })
  ).policies;
  assert.equal(log, "2 2 3 [[0.25, 0], [0, 1]]\n0 0.25 0 0\n1 0.0 0 1\n0 0.0 1 0");
  assert.deepEqual(regret.mean, [2 - 0.25]);

  const policies = [createTemplatePolicy("PSRL"), { kind: "psrl" }];
  assertSameRegret(
    ...(await runExperiment({ environment: riverSwim, policies, horizon: 20, runs: 150 })).policies,
  );
});
