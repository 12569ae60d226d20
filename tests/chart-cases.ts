// An experiment and a view for each chart type of the Compare panel.

const baseExperiment = {
  title: "Two arms",
  environment: { kind: "bernoulli", means: [0.5, 0.7] },
  policies: [{ kind: "epsilon-greedy" }, { kind: "thompson" }],
  horizon: 100,
  runs: 40,
};
const createMeanAxis = (arm, values) => ({ path: `environment.means[${arm}]`, values });
const oneAxisSweep = { ...baseExperiment, sweep: { x: createMeanAxis(0, [0.1, 0.3, 0.5, 0.6]) } };
const twoAxisSweep = {
  ...baseExperiment,
  sweep: {
    x: { path: "horizon", values: [16, 128, 1024], scale: "log" },
    y: createMeanAxis(0, [0.2, 0.6995, 0.7]),
  },
};
const longLabel = "A very long label, for a policy that explores with ε = 10% & then exploits $5_a";

export const chartCases = {
  mean: { experiment: baseExperiment, view: { lowerBound: true } },
  "log axes": {
    experiment: baseExperiment,
    view: { logX: true, logY: true, scale: "perLogSquared" },
  },
  difference: { experiment: baseExperiment, view: { reference: 1 } },
  median: { experiment: baseExperiment, view: { centre: "median" } },
  slope: { experiment: baseExperiment, view: { scale: "slope" } },
  plays: { experiment: baseExperiment, view: { measure: "plays", scale: "perRound" } },
  quantiles: { experiment: baseExperiment, view: { chart: "quantiles" } },
  "single runs": { experiment: { ...baseExperiment, runs: 5 }, view: { chart: "runs" } },
  histogram: { experiment: baseExperiment, view: { chart: "histogram" } },
  "box plot": { experiment: baseExperiment, view: { chart: "box" } },
  "stopping times": {
    experiment: {
      ...baseExperiment,
      goal: { kind: "fixed-confidence" },
      policies: [{ kind: "track-and-stop" }],
      horizon: 3000,
    },
    view: { chart: "box", lowerBound: true },
  },
  "long labels": {
    experiment: {
      ...baseExperiment,
      policies: baseExperiment.policies.map((policy) => ({ ...policy, label: longLabel })),
    },
    view: {},
  },
  sweep: { experiment: oneAxisSweep, view: {} },
  "worst case on one axis": { experiment: oneAxisSweep, view: { worst: "x" } },
  "worst case on two axes": {
    experiment: twoAxisSweep,
    view: { worst: "y", logY: true, slopes: true },
  },
  "heat map": { experiment: twoAxisSweep, view: {} },
  "heat map of differences": { experiment: twoAxisSweep, view: { reference: 1 } },
  "heat map with one row and an invalid cell": {
    experiment: {
      ...baseExperiment,
      environment: { kind: "bernoulli", means: { kind: "one-best", arms: 2 } },
      sweep: {
        x: { path: "environment.means.gap", values: [0.2, 0.4, 0.8] },
        y: { path: "environment.means.best", values: [0.7] },
      },
    },
    view: {},
  },
};
