import assert from "node:assert/strict";
import { test } from "node:test";
import { readText } from "../../web/build/files.ts";
import { Engine } from "../../web/engine/engine.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import {
  createJavaScriptPolicy,
  createTemplatePolicy,
  createThreeArmExperiment,
} from "./custom-code.ts";
import { testLesson } from "./lessons.ts";
import {
  assertNear,
  engine,
  getFinalEstimate,
  getFrame,
  readData,
  runExperiment,
} from "./support.ts";

const randomPolicy = createJavaScriptPolicy("return Math.floor(arms * Math.random());");

function assertSameRegret(actual, expected, description) {
  const [a, b] = [getFinalEstimate(actual), getFinalEstimate(expected)];
  assertNear(a.mean, b.mean, 4 * Math.hypot(a.stderr, b.stderr), description);
}

test("custom UCB1 shares random numbers with the built-in UCB1, and so has its regret in every run", async () => {
  const environments = [
    { kind: "gaussian", means: [1, 0.6, 0], variance: 0.25 },
    { kind: "gaussian", arms: 4, prior: { mean: 0, variance: 1 }, variance: 0.25 },
    { kind: "bernoulli", means: [0.2, 0.5, 0.3], structure: { kind: "unimodal" } },
    readData("environments/losses.json").environment,
  ];
  for (const environment of environments) {
    const policies = [createTemplatePolicy("UCB1"), { kind: "ucb1", ties: "first" }];
    const horizon = environment.table?.length ?? 100;
    const validatedExperiment = engine.check({ environment, policies, horizon, runs: 10 });
    const [customReport, builtInReport] = (
      await engine.run(validatedExperiment, { measures: "all" })
    ).policies;
    assert.equal(customReport.error, undefined);
    assert.deepEqual(customReport.finals, builtInReport.finals, environment.kind);
  }
});

test("the other templates agree in distribution with the built-in policies", async () => {
  for (const [templateName, kind] of [
    ["Thompson", "thompson"],
    ["ε-greedy", "epsilon-greedy"],
    ["Exp3", "exp3"],
  ]) {
    const { policies } = await runExperiment(
      createThreeArmExperiment([createTemplatePolicy(templateName), { kind }], {
        horizon: 150,
        runs: 200,
      }),
    );
    assertSameRegret(...policies, templateName);
  }
});

test("the random object samples the distributions that it names", async () => {
  const top = `function moments(draw) {
    let sum = 0, squares = 0;
    for (let i = 0; i < 40000; i++) { const x = draw(); sum += x; squares += x * x; }
    return [sum / 40000, squares / 40000];
  }`.replaceAll("\n", " ");
  const body =
    "console.log([random.uniform, Math.random, random.normal, () => random.beta(2, 6)].flatMap(moments)); return 0;";
  const { policies } = await runExperiment(
    createThreeArmExperiment([createJavaScriptPolicy(body, { top })], { horizon: 1, runs: 1 }),
  );
  const expectedMoments = [1 / 2, 1 / 3, 1 / 2, 1 / 3, 0, 1, 1 / 4, 1 / 12];
  const deviations = [0.29, 0.3, 0.29, 0.3, 1, 1.42, 0.15, 0.1];
  const actualMoments = JSON.parse(policies[0].log);
  for (const [index, value] of expectedMoments.entries())
    assertNear(actualMoments[index], value, (4 * deviations[index]) / 200);
});

test("results are bit-identical regardless of the workers, the other policies or pairing", async () => {
  const experiment = createThreeArmExperiment(
    [randomPolicy, createTemplatePolicy("Thompson"), { kind: "ucb1" }],
    { runs: 70 },
  );
  const singleWorkerEngine = await Engine.start(spawnWorker, 1);
  const combinedReport = await runExperiment(experiment);
  assert.deepEqual(await runExperiment(experiment, singleWorkerEngine), combinedReport);
  singleWorkerEngine.pool.close();
  const singlePolicyReport = await runExperiment({
    ...experiment,
    policies: [createTemplatePolicy("Thompson")],
  });
  assert.deepEqual(singlePolicyReport.policies[0].regret, combinedReport.policies[1].regret);
  for (const referenceIndex of [0, 2]) {
    const { policies } = await engine.run(engine.check(experiment), { reference: referenceIndex });
    const getFinalRegret = (index) => getFinalEstimate(combinedReport.policies[index]).mean;
    assertNear(getFinalEstimate(policies[1]).mean, getFinalRegret(1), 1e-12);
    assertNear(
      getFinalEstimate(policies[1].differences).mean,
      getFinalRegret(1) - getFinalRegret(referenceIndex),
      1e-12,
    );
  }
  const reseededReport = await runExperiment({ ...experiment, seed: 2 });
  assert.notDeepEqual(reseededReport.policies[0].regret, combinedReport.policies[0].regret);
});

test("runs share no interpreter state", async () => {
  const top = "let made = 0; made++; globalThis.seen ??= 0; seen++; Array.prototype.mark ??= [];";
  const body = "if (t === 1) [].mark.push(1); return made + seen + [].mark.length - 3;";
  const { policies } = await runExperiment(
    createThreeArmExperiment([createJavaScriptPolicy(body, { top })]),
  );
  assert.equal(getFinalEstimate(policies[0]).mean, 0);
});

test("the adversary's copy predicts deterministic code, but not random code", async () => {
  const environment = { kind: "beat-deterministic", arms: 2 };
  const { policies } = await runExperiment({
    environment,
    policies: [createTemplatePolicy("UCB1"), randomPolicy],
    horizon: 200,
    runs: 30,
  });
  assert.equal(getFinalEstimate(policies[0], "reward").mean, 0);
  const { mean, stderr } = getFinalEstimate(policies[1], "reward");
  assertNear(mean, 100, 4 * stderr);
  const singleRunExperiment = { environment, policies: [randomPolicy], horizon: 200, runs: 1 };
  assert.equal(
    (await getFrame(singleRunExperiment, 200)).primaryTotal,
    getFinalEstimate((await runExperiment(singleRunExperiment)).policies[0]).mean,
  );
});

test("watching replays the compared run in any order, and inspect() has no side effects", async () => {
  const mutatingPolicy = createJavaScriptPolicy(
    "return (shift + Math.floor(arms * Math.random())) % arms;",
    {
      top: "let shift = 0;",
      more: "inspect() { shift++; return [Math.random(), null, { mean: 1, variance: 2 }]; },",
    },
  );
  const validatedExperiment = engine.check(
    createThreeArmExperiment([mutatingPolicy], { horizon: 400, runs: 3 }),
  );
  const { policies } = await engine.run(validatedExperiment, { measures: "all" });
  let resolveUpdate = (_) => {};
  const replayController = engine.createReplayController(
    (update) => "progress" in update || resolveUpdate(update),
  );
  const frames = [];
  for (const round of [130, 400, 7, 130, 400]) {
    replayController.showRound(validatedExperiment, 0, 2, round);
    frames.push((await new Promise((resolve) => (resolveUpdate = resolve))).frame);
  }
  replayController.close();
  assert.equal(frames[1].primaryTotal, policies[0].finals[2]);
  assert.deepEqual(frames.slice(3), frames.slice(0, 2));
  assert.deepEqual(
    frames[0].arms.map(({ shape }) => shape.kind),
    ["point", "unknown", "gaussian"],
  );
});

test("a snapshot captures all of a large state, and runs can outnumber interpreter instances", async () => {
  const largeStatePolicy = createJavaScriptPolicy(
    "rows.push(Array(2000).fill(t)); return rows[(t * 7) % rows.length][1999] % arms;",
    {
      top: "const rows = [];",
      more: "inspect: () => [rows.reduce((sum, row) => sum + row[1999], 0), null, null]",
    },
  );
  const experiment = createThreeArmExperiment([largeStatePolicy], { horizon: 600, runs: 1 });
  const [report, ...frames] = await Promise.all([
    runExperiment(experiment),
    ...Array.from({ length: 6 }, () => getFrame(experiment, 600)),
  ]);
  for (const { primaryTotal: regret, arms } of frames)
    assert.deepEqual(
      [regret, arms[0].shape.estimate],
      [getFinalEstimate(report.policies[0]).mean, (600 * 601) / 2],
    );
});

test("inspect() gives beliefs, scores and probabilities; without it the view shows averages", async () => {
  const getPolicyFrame = (policy, round) => getFrame(createThreeArmExperiment([policy]), round);
  const { arms } = await getPolicyFrame(createTemplatePolicy("Thompson"), 30);
  for (const { shape, pulls } of arms) assert.equal(shape.alpha + shape.beta, pulls + 2);
  const earlyFrame = await getPolicyFrame(createTemplatePolicy("UCB1"), 2);
  assert.deepEqual(
    earlyFrame.arms.map(({ shape }) => shape.kind),
    ["interval", "unknown", "unknown"],
  );
  const lateFrame = await getPolicyFrame(createTemplatePolicy("UCB1"), 30);
  assert.equal(
    lateFrame.arms[lateFrame.played].score,
    Math.max(...lateFrame.arms.map(({ score }) => score)),
  );
  assertNear(
    (await getPolicyFrame(createTemplatePolicy("Exp3"), 1)).arms[2].probability,
    1 / 3,
    1e-15,
  );
  assert.equal(
    (await getPolicyFrame(createTemplatePolicy("ε-greedy"), 30)).arms[0].shape.kind,
    "point",
  );

  const getInspectedFrame = (resultExpression) =>
    getPolicyFrame(
      createJavaScriptPolicy("return 0;", { more: `inspect: () => ${resultExpression}` }),
      5,
    );
  await assert.rejects(
    getInspectedFrame("[1, 2]"),
    /round 5: inspect\(\) must have one entry for each arm: 3, not 2/,
  );
  await assert.rejects(
    getInspectedFrame("[1, 2, { alpha: -1, beta: 1 }]"),
    /inspect\(\)\[2\].alpha must be between/,
  );
  await assert.rejects(getInspectedFrame("nothing"), /run 1, round 5, line 5: ReferenceError/);
});

test("parameters reach the code, name the curve and can be swept", async () => {
  const policy = {
    ...createJavaScriptPolicy("return problem.parameters.arm;"),
    parameters: { arm: 1 },
  };
  const experiment = createThreeArmExperiment([policy, { kind: "ucb1" }]);
  assert.equal(engine.check(experiment).labels[0], "Your own code (arm 1)");
  const sweep = { x: { path: "policies[0].parameters.arm", values: [0, 1, 2] } };
  const { policies } = await runExperiment({ ...experiment, sweep });
  assert.equal(policies[0].label, "Your own code");
  for (const [index, gap] of [0, 0.1, 0.3].entries())
    assertNear(policies[0].regret.mean[index], 40 * gap, 1e-9);
  const createValidator = (overrides) => () =>
    engine.check(createThreeArmExperiment([{ ...policy, ...overrides }]));
  assert.throws(
    createValidator({ parameters: { c: "2" } }),
    /policies\[0\].parameters.c must be a number/,
  );
  assert.throws(createValidator({ parameters: { "a.b": 2 } }), /parameters has the name "a.b"/);
  assert.throws(
    createValidator({ code: "x".repeat(50_001) }),
    /code is longer than the limit of 50000/,
  );
});

test("create() receives the problem description, but never the means", async () => {
  const getCreateArgument = async (environment) => {
    const policies = [createJavaScriptPolicy("console.log(problem); return 0;")];
    return JSON.parse(
      (await runExperiment({ environment, policies, horizon: 1, runs: 1 })).policies[0].log,
    );
  };
  const commonFields = { arms: 2, horizon: 1, parameters: {}, random: {} };
  const structure = { kind: "unimodal" };
  assert.deepEqual(
    await getCreateArgument({ kind: "gaussian", means: [1, 0], variance: 4, structure }),
    {
      ...commonFields,
      variance: 4,
      structure,
    },
  );
  const actions = [
    [1, 0, 3],
    [0, 1, 2],
  ];
  assert.deepEqual(await getCreateArgument({ kind: "linear", actions, theta: [1, 0, 0] }), {
    ...commonFields,
    variance: 1,
    dimension: 3,
    actions,
  });
});

test("on linear problems the code sees each round's actions", async () => {
  // Only the first coordinate has a reward, so this policy plays the best action in every round.
  const body =
    "const xs = offer.map((x) => x[0]); best = Math.max(...xs); return xs.indexOf(best);";
  const oraclePolicy = createJavaScriptPolicy(body, {
    top: "let best;",
    learn: "if (features[0] !== best) throw 1;",
  });
  const freshActionsEnvironment = {
    kind: "linear",
    actionSet: { kind: "fresh", count: 4 },
    theta: [1, 0, 0],
  };
  const experiment = {
    environment: freshActionsEnvironment,
    policies: [oraclePolicy, createTemplatePolicy("LinUCB"), randomPolicy],
    horizon: 150,
    runs: 6,
  };
  const [oracleRegret, linUcbRegret, randomRegret] = (await runExperiment(experiment)).policies.map(
    (policy) => getFinalEstimate(policy).mean,
  );
  assert.equal(oracleRegret, 0);
  assert.ok(linUcbRegret < randomRegret / 2, `${linUcbRegret} against ${randomRegret}`);
  const { primaryTotal: regret, arms } = await getFrame(experiment, 100);
  assert.deepEqual([regret, arms.map(({ pulls }) => pulls)], [0, [0, 0, 0, 0]]);

  const listEnvironment = readData("environments/linear.json").environment;
  const { policies } = await runExperiment({
    environment: listEnvironment,
    policies: [createJavaScriptPolicy("return 1;"), { kind: "scripted", plays: [2, 2, 2] }],
    horizon: 3,
    runs: 1,
  });
  assert.deepEqual(policies[0].reward, policies[1].reward);
  const ballEnvironment = readData("environments/linear-ball.json").environment;
  assert.throws(
    () => engine.check({ environment: ballEnvironment, policies: [oraclePolicy] }),
    /needs a list of actions/,
  );
});

test("on a contextual problem, custom LinUCB plays as the built-in one does", async () => {
  const environment = { kind: "contextual", synthetic: { rows: 200 } };
  const inspectablePolicy = createJavaScriptPolicy("x = offer; return 0;", {
    top: "let x;",
    more: "inspect: () => x.map((estimate) => ({ estimate, score: 7 }))",
  });
  const policies = [
    createTemplatePolicy("Disjoint"),
    { kind: "linucb", ties: "first" },
    inspectablePolicy,
  ];
  const experiment = { environment, policies, horizon: 100, runs: 5 };
  const [customReport, builtInReport] = (
    await engine.run(engine.check(experiment), { measures: "all" })
  ).policies;
  assert.deepEqual(customReport.finals, builtInReport.finals);
  const { estimates, scores } = await getFrame(experiment, 80, { policy: 2 });
  assert.deepEqual([estimates[2], scores], [1, [7, 7, 7]]);
});

testLesson(
  "write-ucb",
  "the correct bonus gives zero difference, and an off-by-one error does not",
  async ([{ experiment }]) => {
    const [customPolicy, builtInPolicy] = experiment.policies;
    const withBonus = (timeExpression) => ({
      ...customPolicy,
      code: customPolicy.code.replace(
        "bonus = 0",
        `bonus = Math.sqrt(2 * Math.log(${timeExpression}) / pulls[a])`,
      ),
    });
    assert.match(customPolicy.code.split("\n")[5], /bonus = 0/);
    const policies = [
      builtInPolicy,
      withBonus("t"),
      createTemplatePolicy("UCB1"),
      withBonus("t - 1"),
    ];
    const report = await engine.run(engine.check({ ...experiment, policies }), { reference: 0 });
    const hasDifference = ({ differences }) =>
      differences.regret.stderr.some((standardError) => standardError > 0);
    assert.deepEqual(report.policies.slice(1).map(hasDifference), [false, false, true]);
  },
);

test("the manual's example runs", async () => {
  const experiment = JSON.parse(/```json\n(.*?)```/s.exec(readText("docs/own-policy.md"))[1]);
  const code = /```js\n(.*?)```/s.exec(readText("docs/own-policy.md"))[1];
  const [customPolicy] = experiment.policies;
  const { policies } = await runExperiment({
    ...experiment,
    policies: [customPolicy, { ...customPolicy, code }],
    runs: 5,
  });
  assert.deepEqual(
    policies.map(({ runs }) => runs),
    [5, 5],
  );
});
