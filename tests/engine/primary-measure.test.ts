// No built-in scenario lacks regret, so these tests give the engine a description in which the
// core's series have other names. The core's side is in tests/core/experiment/primary_measure_test.cpp.
import assert from "node:assert/strict";
import { test } from "node:test";
import { formatReportTable } from "../../web/apps/cli/terminal.ts";
import { defaultView } from "../../web/engine/link/view.ts";
import { finalsToCsv, toCsv } from "../../web/engine/report/csv.ts";
import { createResultsDisplay } from "../../web/panels/compare/display.ts";
import { createFigure } from "../../web/panels/compare/figure.ts";
import { engine } from "./support.ts";

const experiment = {
  environment: { kind: "sinusoid", centres: [0.4, 0.5], period: 7, noisy: true },
  policies: [{ kind: "uniform" }, { kind: "exp3" }],
  horizon: 20,
  runs: 10,
};

function validateWithoutRegret(document) {
  const validatedExperiment = engine.check(document);
  assert.deepEqual(validatedExperiment.measures, ["regret", "reward"]);
  const renamedMeasures = { measures: ["cost", "reward"], primaryMeasure: "cost" };
  return { ...validatedExperiment, ...renamedMeasures, properties: {}, bounds: [] };
}

test("a report without regret has the primary measure instead", async () => {
  const options = { measures: "all", reference: 0 };
  const expectedPolicy = (await engine.run(engine.check(experiment), options)).policies[1];
  const report = await engine.run(validateWithoutRegret(experiment), options);
  const { cost, medians, finals } = report.policies[1];
  assert.equal(report.primaryMeasure, "cost");
  assert.deepEqual(
    [cost, medians.cost, finals],
    [expectedPolicy.regret, expectedPolicy.medians.regret, expectedPolicy.finals],
  );
  const outputs = [JSON.stringify(report), formatReportTable(report)];
  for (const output of [...outputs, [...toCsv(report)].join(), [...finalsToCsv(report)].join()]) {
    assert.match(output, /cost/);
    assert.doesNotMatch(output, /regret|undefined/i);
  }
});

test("the lowest level of detail records only the primary measure", async () => {
  const { policies } = await engine.runComparison(validateWithoutRegret(experiment), {
    measures: "regret",
  });
  assert.deepEqual(Object.keys(policies[0].outcome.measures), ["cost"]);
});

test("every chart shows the primary measure by default", async () => {
  const results = await engine.runComparison(validateWithoutRegret(experiment), {
    measures: "all",
  });
  for (const chart of ["mean", "quantiles", "runs", "histogram", "box"]) {
    const display = createResultsDisplay({ ...defaultView, chart }, results);
    assert.equal(display.measure, "cost");
    const { summary } = createFigure(results, display, engine.runDistribution);
    assert.match(summary, /cost/i, chart);
    assert.doesNotMatch(summary, /regret|NaN/i, chart);
  }
});
