import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import Papa from "papaparse";
import { Engine } from "../../web/engine/engine.ts";
import { SweepPoints } from "../../web/engine/execution/points.ts";
import { getPointExperiment, orderCoarseToFine } from "../../web/engine/experiment/grid.ts";
import { buildReport } from "../../web/engine/report/report.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import { WorkerClient } from "../../web/engine/workers/worker-client.ts";
import { assignIds } from "../../web/state/draft.ts";
import { withoutPolicy } from "../../web/state/sweep.ts";
import { listSweepTargets } from "../../web/state/variables.ts";
import { listFiles } from "../sources.ts";
import { waitUntil } from "../wait.ts";
import {
  assertNear,
  engine,
  getFinalEstimate,
  readData,
  runCli,
  runExperiment,
} from "./support.ts";

const baseExperiment = {
  environment: { kind: "bernoulli", means: { kind: "one-best", arms: 2 } },
  policies: [{ kind: "epsilon-greedy" }, { kind: "ucb1" }, { kind: "thompson" }],
  horizon: 60,
  runs: 40,
};
const gapVariable = { path: "environment.means.gap", from: -0.2, to: 0.4, steps: 4 };
const getAxisValues = (x) => engine.check({ ...baseExperiment, sweep: { x } }).axes.x.values;

test("ranges give round values, and integers where the parameter requires them", () => {
  assert.deepEqual(getAxisValues(gapVariable), [-0.2, 0, 0.2, 0.4]);
  assert.deepEqual(
    getAxisValues({ path: "policies[1].c", from: 4, to: 1 / 16, steps: 4, scale: "log" }),
    [0.0625, 0.25, 1, 4],
  );
  assert.deepEqual(
    getAxisValues({ path: "horizon", from: 1, to: 10, steps: 9, scale: "log" }),
    [1, 2, 3, 4, 6, 7, 10],
  );
  assert.deepEqual(getAxisValues({ path: "environment.means.arms", values: [9, 2, 9] }), [2, 9]);
});

test("each point has the results of its own experiment, on any number of workers", async () => {
  const experiment = {
    ...baseExperiment,
    sweep: { x: gapVariable, y: { path: "horizon", values: [7, 90] } },
  };
  const validatedExperiment = engine.check(experiment);
  assert.deepEqual(engine.check(validatedExperiment.experiment), validatedExperiment);
  const report = await engine.run(validatedExperiment, { reference: 2 });
  assert.deepEqual(report.rounds, [7, 7, 7, 7, 90, 90, 90, 90]);
  for (const [index, { x, y }] of report.sweep.points.entries()) {
    const environment = { kind: "bernoulli", means: [0.5, 0.5 - x] };
    const pointReport = await engine.run(
      engine.check({ ...baseExperiment, environment, horizon: y }),
      {
        reference: 2,
      },
    );
    for (const selectMeasures of [
      (policies) => policies[2],
      (policies) => policies[0].differences,
    ]) {
      for (const statistic of ["mean", "stderr"])
        assertNear(
          selectMeasures(report.policies).regret[statistic][index],
          getFinalEstimate(selectMeasures(pointReport.policies))[statistic],
          1e-9,
        );
    }
  }
  const otherEngine = await Engine.start(spawnWorker, 3);
  assert.deepEqual(
    await otherEngine
      .run(validatedExperiment, { reference: 2 })
      .finally(() => otherEngine.pool.close()),
    report,
  );
});

test("each policy may sweep its own parameter over its own range", async () => {
  const x = [
    { path: "policies[0].epsilon", values: [0.1, 0.5] },
    { path: "policies[1].c", values: [0.5, 3] },
  ];
  const validatedExperiment = engine.check({ ...baseExperiment, sweep: { x } });
  const { policies } = await engine.run(validatedExperiment);
  assert.deepEqual(
    policies.map(({ regret }) => regret.mean.map(Number.isFinite)),
    [
      [true, true, false],
      [false, true, true],
      [true, true, true],
    ],
  );
  assert.equal(new Set(policies[2].regret.mean).size, 1);
  const { experiment } = getPointExperiment(
    validatedExperiment.experiment,
    validatedExperiment.axes,
    2,
  );
  assertNear(
    getFinalEstimate((await runExperiment(experiment)).policies[0]).mean,
    policies[1].regret.mean[2],
    1e-9,
  );
  assert.deepEqual(
    structuredClone(withoutPolicy(assignIds(validatedExperiment.experiment), 0).sweep),
    {
      x: [{ ...x[1], path: "policies[0].c" }],
    },
  );
});

test("a label does not quote a value that is swept", () => {
  const policies = [{ kind: "thompson", alpha: [2, 3], beta: 4 }];
  const sweep = { x: { path: "policies[0].alpha[1]", values: [1] } };
  assert.deepEqual(engine.check({ ...baseExperiment, policies, sweep }).labels, [
    "Thompson sampling (beta 4)",
  ]);
});

test("every number that the form offers can be swept, in every environment", () => {
  for (const documentPath of listFiles(["tests/data/environments"], /\.json$/)) {
    const document = readData(documentPath.replace(/^tests.data./, ""));
    const tryValidatePolicy = (kind) => {
      try {
        return engine.check({ ...document, policies: [{ kind }] });
      } catch {
        return undefined;
      }
    };
    const validatedExperiment = ["thompson", "linucb", "psrl", "exp3", "ftpl"]
      .map(tryValidatePolicy)
      .find(Boolean);
    for (const { path } of validatedExperiment ? listSweepTargets(validatedExperiment) : []) {
      const value = path
        .match(/[^.[\]]+/g)
        .reduce((parentValue, key) => parentValue[key], validatedExperiment.experiment);
      if (typeof value !== "number") continue;
      const sweptExperiment = engine.check({
        ...validatedExperiment.experiment,
        sweep: { x: { path, values: [value] } },
      });
      assert.deepEqual(
        getPointExperiment(sweptExperiment.experiment, sweptExperiment.axes, 0).experiment,
        validatedExperiment.experiment,
        path,
      );
    }
  }
});

test("a heat map skips invalid points, and reports the cause", async () => {
  const sweep = {
    x: { path: "environment.means.best", values: [0.1, 0.9] },
    y: { ...gapVariable, from: 0, steps: 2 },
  };
  const report = await runExperiment({ ...baseExperiment, sweep });
  assert.deepEqual(
    report.sweep.points.map(({ runs }) => runs),
    [40, 40, 0, 40],
  );
  assert.match(report.sweep.points[2].skipped, /gap puts the other means at -0.3/);
});

test("invalid sweeps are rejected with the field and the cause", () => {
  const seedVariable = { path: "seed", from: 1, to: 500, steps: 500 };
  const listEnvironment = { kind: "bernoulli", means: [0.5, 0.4] };
  const cases = [
    [
      { x: { ...gapVariable, steps: 300 }, y: seedVariable },
      /^sweep has 300 × 500 = 150000 points; the limit is 10201$/,
    ],
    [{ x: { ...gapVariable, steps: 1e9 } }, /^sweep.x has 1e9 points/],
    [{ y: gapVariable }, /^sweep.x is missing/],
    [{ x: [] }, /^sweep.x must have from 1/],
    [
      { x: { ...gapVariable, path: "environment.means.gaps" } },
      /^sweep.x.path .* did you mean "environment.means.gap"/,
    ],
    [{ x: { ...gapVariable, path: "__proto__.x" } }, /^sweep.x.path .* is not a number/],
    [
      { x: { ...gapVariable, path: "environment.means[2]" } },
      /is not an entry of a list/,
      listEnvironment,
    ],
    [
      { x: { ...gapVariable, path: "environment.means[0].x" } },
      /is not an entry of a list/,
      listEnvironment,
    ],
    [
      { x: { ...gapVariable, path: "environment.means" } },
      /is a list; name one entry/,
      listEnvironment,
    ],
    [{ x: gapVariable, y: [gapVariable] }, /^sweep.y\[0\].path .* already swept/],
    [{ x: { ...gapVariable, scale: "log" } }, /^sweep.x.from must be above 0/],
    [{ x: { ...gapVariable, values: [0] } }, /^sweep.x.from cannot be used with "values"/],
    [
      { x: { path: "horizon", values: [1.5] } },
      /^sweep.x.values reaches 1.5, but horizon must be a whole number/,
    ],
    [{ x: { ...gapVariable, to: 0.8 } }, /^sweep.x reaches 0.8, where environment.means.gap puts/],
    [
      { x: [gapVariable, { path: "policies[1].c", values: [3] }] },
      /only a policy's parameter may have a range/,
    ],
  ];
  for (const [sweep, expectedMessage, environment = baseExperiment.environment] of cases)
    assert.throws(() => engine.check({ ...baseExperiment, environment, sweep }), {
      message: expectedMessage,
    });
});

test("the order covers each point once, and a sparse lattice first", () => {
  const sideLengthArbitrary = fc.integer({ min: 1, max: 24 });
  fc.assert(
    fc.property(sideLengthArbitrary, sideLengthArbitrary, (width, height) => {
      const order = orderCoarseToFine({
        x: { values: Array(width) },
        y: { values: Array(height) },
      });
      assert.equal(new Set(order).size, width * height);
    }),
    { seed: 1 },
  );
  const axis = { values: Array(21) };
  assert.ok(
    orderCoarseToFine({ x: axis, y: axis })
      .slice(0, 36)
      .every((pointIndex) => pointIndex % 4 === 0),
  );
});

test("the command line prints a sweep as a table, as CSV and as JSON that includes the document", async () => {
  const documentJson = JSON.stringify({ ...baseExperiment, sweep: { x: gapVariable } });
  const getOutput = (format) => runCli(["run", "-", "--format", format], documentJson).stdout;
  const report = JSON.parse(getOutput("json"));
  assert.deepEqual(report, await runExperiment(report.experiment));
  const { data } = Papa.parse(getOutput("csv").trim(), { header: true, dynamicTyping: true });
  const rows = data.filter(
    ({ policy, measure }) => policy === "UCB1" && measure === "pseudoRegret",
  );
  assert.deepEqual(
    rows.map((row) => [row[gapVariable.path], row.mean]),
    report.sweep.points.map(({ x }, index) => [x, report.policies[1].regret.mean[index]]),
  );
  assert.match(getOutput("table"), /Policy +environment.means.gap +Regret[\s\S]*UCB1 +-0.2 +\d/);
});

test("a sweep's bounds have the same order, whichever point is validated first", () => {
  const { experiment } = engine.check(baseExperiment);
  const createBound = (label, policy) => ({ label, policy, values: [1] });
  const pointRecords = [
    [0, { experiment, bounds: [createBound("a"), createBound("b", 0)] }, [2]],
    [
      1,
      { experiment, bounds: [createBound("c"), createBound("b", 0), createBound("b", 1)] },
      [1, 2],
    ],
  ];
  for (const orderedRecords of [pointRecords, pointRecords.toReversed()]) {
    const points = new SweepPoints(2);
    for (const pointRecord of orderedRecords) points.recordPoint(...pointRecord);
    assert.deepEqual(
      points.bounds.map(({ label, policy, values }) => `${label} ${policy ?? "all"} ${values}`),
      ["a all 1,NaN", "b 2 1,1", "c all NaN,1", "b 1 NaN,1"],
    );
  }
});

/**
 * Returns a function that loads a document into one shared comparison, and returns its report and
 * the policy kinds that were simulated.
 */
function createEditingSession(t) {
  const callSpy = t.mock.method(WorkerClient.prototype, "call");
  const comparison = engine.createComparison(() => {});
  return async (document, referenceIndex) => {
    callSpy.mock.resetCalls();
    const validatedExperiment = engine.check(document);
    comparison.load(validatedExperiment, { reference: referenceIndex });
    comparison.resume();
    await waitUntil(() => comparison.isFinished);
    const kinds = callSpy.mock.calls
      .flatMap(({ arguments: [method, , , , spec] }) => (method === "advance" && spec) || [])
      .filter(({ firstRun }) => firstRun === 0)
      .flatMap(({ document }) => JSON.parse(document).policies.map(({ kind }) => kind));
    const report = buildReport(
      { checked: validatedExperiment, ...comparison.comparisonResults },
      engine.runDistribution,
    );
    return { kinds: kinds.sort(), report };
  };
}

test("editing one policy of a sweep runs only it and the reference", async (t) => {
  const loadDocument = createEditingSession(t);
  const sweptExperiment = { ...baseExperiment, sweep: { x: gapVariable } };
  const editedExperiment = {
    ...sweptExperiment,
    policies: baseExperiment.policies.with(1, { kind: "moss" }),
  };
  const repeatKinds = (repeatCount, ...kinds) =>
    kinds.flatMap((kind) => Array(repeatCount).fill(kind));
  await loadDocument(sweptExperiment);
  assert.deepEqual((await loadDocument(editedExperiment)).kinds, repeatKinds(4, "moss"));
  assert.deepEqual(
    (await loadDocument({ ...sweptExperiment, policies: editedExperiment.policies.slice(1) }))
      .kinds,
    [],
  );
  await loadDocument(sweptExperiment, 2);
  assert.deepEqual(
    (await loadDocument(editedExperiment, 2)).kinds,
    repeatKinds(4, "moss", "thompson"),
  );
  const finerExperiment = { ...editedExperiment, sweep: { x: { ...gapVariable, steps: 7 } } };
  assert.deepEqual(
    (await loadDocument(finerExperiment, 2)).kinds,
    repeatKinds(3, "epsilon-greedy", "moss", "thompson"),
  );
});

test("a sweep's report does not depend on earlier edits", async (t) => {
  const loadDocument = createEditingSession(t);
  const code = `function create({ random }) { console.log(random.uniform()); return { choose: () => 0, learn() {} }; }`;
  const policyArbitrary = fc.constantFrom(
    ...["ucb1", "thompson", "bayes-ucb", "kl-ucb", "bayes-optimal"].map((kind) => ({ kind })),
    // This policy has smaller run batches than the others.
    { kind: "sliding-window-ucb" },
    { kind: "custom", code },
  );
  // Bayes-optimal accepts only two arms, so it makes some points invalid.
  const y = { path: "environment.means.arms", values: [2, 40] };
  const x = fc.constantFrom(
    { path: "environment.means.gap", values: [0.1, 0.2] },
    { path: "environment.means.gap", values: [0.05, 0.2] },
    [
      { path: "policies[0].epsilon", values: [0.1, 0.2] },
      { path: "policies[1].c", values: [0.2, 3] },
    ],
  );
  const editArbitrary = fc.oneof(
    { weight: 4, arbitrary: fc.record({ more: fc.array(policyArbitrary, { maxLength: 2 }) }) },
    fc.record({ x }),
    fc.record({ reference: fc.constantFrom(undefined, 0, 1) }),
  );
  let state = { more: [], x: gapVariable };
  for (const change of fc.sample(editArbitrary, { seed: 1, numRuns: 60 })) {
    state = { ...state, ...change };
    const { more, x, reference } = state;
    const policies = [...baseExperiment.policies.slice(0, 2), ...more];
    const document = { ...baseExperiment, policies, runs: 70, sweep: { x, y } };
    const { report } = await loadDocument(document, reference);
    assert.deepEqual(report, await engine.run(engine.check(document), { reference }));
  }
});
