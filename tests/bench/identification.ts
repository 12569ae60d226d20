// Times stopping rules, the A/B planner and additional baselines.
import { openSite } from "../browser/harness.ts";
import { openLab, runToCompletion } from "./in-page.ts";
import { checkTarget, median, timeRun, withEngine } from "./measure.ts";

const goal = { kind: "fixed-confidence", delta: 0.1, threshold: "heuristic" };
const createSpacedArms = (armCount, kind = "bernoulli", overrides = {}) => ({
  kind,
  means: { kind: "evenly-spaced", arms: armCount, from: 0.1, to: 0.6 },
  ...overrides,
});

async function timePlanner() {
  const site = await openSite();
  const trials = [];
  for (let trialIndex = 0; trialIndex < 3; trialIndex++) {
    const page = await openLab(site);
    await runToCompletion(page);
    const durations = await page
      .getByRole("button", { name: "Plan an A/B test" })
      .evaluate(async (button) => {
        const startTimeMs = performance.now();
        button.click();
        await until(() => document.querySelector(".designs data"));
        const firstResultMs = (await painted()) - startTimeMs;
        await until(() => document.querySelector('[data-state="done"] .plan[data-equal="done"]'));
        return [firstResultMs, (performance.now() - startTimeMs) / 1000];
      });
    trials.push(durations);
    await page.context().close();
  }
  await site.close();
  checkTarget(
    "The A/B plan's first figures",
    median(trials.map(([firstResultMs]) => firstResultMs)),
    " ms",
    {
      max: 300,
    },
  );
  checkTarget(
    "The A/B plan's 1,000 runs of 100,000 visitors",
    median(trials.map(([, totalSeconds]) => totalSeconds)),
    " s",
    {
      max: 5,
    },
  );
}

export async function benchIdentification() {
  await withEngine(1, async (engine) => {
    const environment = { kind: "bernoulli", means: [0.5, 0.45, 0.43, 0.4] };
    const timeHorizon = (horizon) =>
      timeRun(engine, {
        environment,
        goal,
        policies: [{ kind: "track-and-stop" }],
        horizon,
        runs: 500,
      });
    await timeHorizon(1e3);
    const { seconds, report } = await timeHorizon(1e5);
    const getMemoryBytes = async () => (await engine.pool.getMemoryBytes())[0];
    const initialBytes = await getMemoryBytes();
    checkTarget(
      "Track-and-Stop, a round",
      (1e6 * seconds) / (500 * report.policies[0].samples.mean.at(-1)),
      " µs",
      { max: 1 },
    );
    checkTarget(
      "Track-and-Stop, time at horizon 1e9 over 1e5",
      (await timeHorizon(1e9)).seconds / seconds,
      "x",
      { max: 1.25 },
    );
    checkTarget(
      "Track-and-Stop, memory at horizon 1e9 over 1e5",
      (await getMemoryBytes()) / initialBytes,
      "x",
      { max: 1.25 },
    );
  });
  await timePlanner();
}

const switchingOverrides = { change: { kind: "switch", period: 5000 } };
const budgetOverrides = { goal: { kind: "fixed-budget" } };
const createLinearEnvironment = (actionCount, dimension, overrides) => ({
  kind: "linear",
  actionSet: { kind: "random", count: actionCount },
  dimension,
  prior: {},
  ...overrides,
});
const createGridEnvironment = (sideLength) => ({
  kind: "paths",
  rows: sideLength,
  cols: sideLength,
});
const createContextualEnvironment = (labelCount) => ({
  kind: "contextual",
  synthetic: { rows: 5000, labels: labelCount },
});
const createOnlineEnvironment = (actionSet, dimension) => ({
  kind: "online-linear",
  set: actionSet,
  phases: [Array(dimension).fill(0.1)],
});
// [policy, small environment, large environment, optional experiment overrides].
const baselines = [
  ...[
    "track-and-stop",
    "top-two",
    "kl-lucb",
    "successive-elimination",
    "sequential-halving",
    "successive-rejects",
    "round-robin",
  ].map((kind) => [{ kind }, createSpacedArms(10), createSpacedArms(1000), budgetOverrides]),
  [{ kind: "game-tracking" }, createSpacedArms(10), createSpacedArms(100), budgetOverrides],
  [{ kind: "ids" }, createSpacedArms(10), createSpacedArms(100)],
  [{ kind: "ucb-tuned" }, createSpacedArms(10), createSpacedArms(1000)],
  [
    { kind: "glr-kl-ucb" },
    createSpacedArms(10, "bernoulli", switchingOverrides),
    createSpacedArms(1000, "bernoulli", switchingOverrides),
  ],
  [
    { kind: "tsallis-inf", estimator: "reduced-variance" },
    createSpacedArms(10),
    createSpacedArms(1000),
  ],
  [
    { kind: "unknown-variance-thompson" },
    createSpacedArms(10, "gaussian"),
    createSpacedArms(1000, "gaussian"),
  ],
  ...["thompson", "kl-ucb"].flatMap((kind) =>
    ["poisson", "exponential"].map((rewardKind) => [
      { kind },
      createSpacedArms(10, rewardKind),
      createSpacedArms(1000, rewardKind),
    ]),
  ),
  ...["ids", "phased-elimination", "exp2"].map((kind) => [
    { kind },
    createLinearEnvironment(10, 3),
    createLinearEnvironment(200, 20),
  ]),
  [
    { kind: "linucb" },
    createLinearEnvironment(10, 3, { batch: 50 }),
    createLinearEnvironment(200, 20, { batch: 50 }),
  ],
  [{ kind: "exp2" }, createGridEnvironment(3), createGridEnvironment(6)],
  [{ kind: "epsilon-greedy" }, createGridEnvironment(3), createGridEnvironment(20)],
  [
    { kind: "ftpl", noise: "frechet", cap: 20 },
    createGridEnvironment(3),
    createGridEnvironment(20),
  ],
  [{ kind: "ucb1" }, createContextualEnvironment(3), createContextualEnvironment(100)],
  [
    { kind: "mirror-descent" },
    createOnlineEnvironment("ball", 2),
    createOnlineEnvironment("ball", 200),
  ],
  [
    { kind: "mirror-descent", potential: "negentropy" },
    createOnlineEnvironment("cube", 2),
    createOnlineEnvironment("cube", 200),
  ],
];

export async function benchBaselines(filter = "") {
  console.log("| Policy | Environment | Small, µs a round | Large |\n|---|---|--:|--:|");
  await withEngine(1, async (engine) => {
    const timeRoundMicroseconds = async (policy, environment, overrides) => {
      for (let runCount = 1; ; runCount *= 4) {
        const { seconds } = await timeRun(engine, {
          environment,
          policies: [policy],
          horizon: 5000,
          runs: runCount,
          ...overrides,
        });
        if (seconds > 0.25) return (1e6 * seconds) / (5000 * runCount);
      }
    };
    for (const [policy, smallEnvironment, largeEnvironment, overrides] of baselines.filter(
      ([{ kind }]) => kind.includes(filter),
    )) {
      const roundMicroseconds = [
        await timeRoundMicroseconds(policy, smallEnvironment, overrides),
        await timeRoundMicroseconds(policy, largeEnvironment, overrides),
      ];
      console.log(
        `| ${policy.kind} | ${smallEnvironment.kind} | ${roundMicroseconds.map((time) => time.toPrecision(2)).join(" | ")} |`,
      );
    }
    if (filter) return;
    console.log();
    checkTarget(
      "IDS on ten arms, a round",
      await timeRoundMicroseconds({ kind: "ids" }, { kind: "bernoulli", arms: 10, prior: {} }, {}),
      " µs",
      { max: 10 },
    );
    const { seconds } = await timeRun(engine, {
      environment: createSpacedArms(2),
      policies: [{ kind: "minimax" }],
      horizon: 30,
    });
    checkTarget("Minimax at 30 rounds", seconds, " s", { max: 3 });
  });
}
