// Times horizons up to 1e8 rounds, and a total of 1e8 rounds split into 1 to 1,000 runs.
import { buildBaseline, timeNative } from "./cells.ts";
import { checkTarget, computeGeometricMean, timeRun, withEngine } from "./measure.ts";
import { createArmCell, otherCells, workloads } from "./workloads.ts";

async function timeRoundNs(engine, experiment, horizon, runCount) {
  const { seconds } = await timeRun(engine, { ...experiment, horizon, runs: runCount });
  return (1e9 * seconds) / (horizon * runCount);
}

/**
 * The native time per round is almost independent of the horizon, so it is measured at a horizon of
 * 2e5.
 */
export async function benchHorizons(filter = "") {
  const baselinePath = await buildBaseline();
  const runCounts = [1000, 100, 10, 1];
  console.log(
    `| Cell | Native ns a round | 1e8 × 10 runs | ${runCounts.map((runCount) => `1e8 rounds in ${runCount}`).join(" | ")} |\n|---|${"--:|".repeat(6)}`,
  );
  await withEngine(1, async (engine) => {
    const [longRatios, splitRatios] = [[], []];
    for (const policyKind of ["thompson", "ucb1", "kl-ucb"]) {
      for (const workloadName of ["pair", "long"]) {
        const cell = createArmCell(policyKind, workloadName, {
          ...workloads[workloadName],
          horizon: 2e5,
        });
        if (!cell.name.includes(filter)) continue;
        const nativeNs = timeNative(baselinePath, cell, 0.5)[0];
        await timeRoundNs(engine, cell.experiment, 1e7, 4);
        const ratios = [nativeNs / (await timeRoundNs(engine, cell.experiment, 1e8, 10))];
        for (const runCount of runCounts)
          ratios.push(
            nativeNs / (await timeRoundNs(engine, cell.experiment, 1e8 / runCount, runCount)),
          );
        longRatios.push(ratios[0]);
        splitRatios.push(...ratios.slice(1));
        console.log(
          `| ${cell.name} | ${nativeNs.toFixed(0)} | ${ratios.map((ratio) => `${Number(ratio.toPrecision(3))}x`).join(" | ")} |`,
        );
      }
    }
    if (filter) return;
    console.log();
    checkTarget("At 1e8 rounds, geometric mean", computeGeometricMean(longRatios), "x", {
      min: 500,
    });
    checkTarget("At 1e8 rounds, slowest cell", Math.min(...longRatios), "x", { min: 40 });
    checkTarget("The slowest split", Math.min(...splitRatios), "x", { min: 2 });

    // A single run of a policy without skip-ahead has a constant cost per round, so about a second
    // is enough.
    const singleRunRatios = [];
    for (const cell of otherCells.filter(({ name }) => !/^(thompson|ucb1|kl-ucb)/.test(name))) {
      const nativeNs = timeNative(baselinePath, cell, 0.3)[0];
      const horizon = Math.round(5e8 / nativeNs);
      await timeRoundNs(engine, cell.experiment, Math.round(horizon / 10), 1);
      singleRunRatios.push([
        nativeNs / (await timeRoundNs(engine, cell.experiment, horizon, 1)),
        cell.name,
      ]);
    }
    const [ratio, name] = singleRunRatios.sort(([a], [b]) => a - b)[0];
    checkTarget(`The slowest other policy in one run (${name})`, ratio, "x", { min: 1 });

    const gaussianEnvironment = {
      kind: "gaussian",
      means: [0.2, 0.5, 1, 0.6],
      structure: { kind: "unimodal" },
    };
    for (const kind of ["ucb1", "kl-ucb", "imed", "bayes-ucb", "thompson", "sp-k", "sp-lambda"])
      await compareWithStepping(
        engine,
        `Gaussian ${kind}`,
        { environment: gaussianEnvironment, kind },
        1e7,
        5,
      );
    const bernoulliEnvironment = { kind: "bernoulli", means: [0.31, 0.72, 0.55, 0.08, 0.66] };
    for (const kind of ["moss", "kl-ucb-plus", "ucb-v", "ucb-tuned", "imed", "bayes-ucb"])
      await compareWithStepping(
        engine,
        `Bernoulli ${kind}`,
        { environment: bernoulliEnvironment, kind },
        1e8,
        40,
      );
    const batchedCase = { environment: { ...bernoulliEnvironment, batch: 100 }, kind: "thompson" };
    await compareWithStepping(engine, "Thompson in batches of 100", batchedCase, 1e8, 40);
  });
}

/** A delay of one round disables skip-ahead, at almost no extra cost. */
async function compareWithStepping(engine, name, { environment, kind }, horizon, minSpeedUp) {
  const policies = [{ kind }];
  const skipAheadNs = await timeRoundNs(engine, { environment, policies }, horizon, 10);
  const delayedExperiment = { environment: { ...environment, delay: 1 }, policies };
  checkTarget(
    `${name} at ${horizon.toExponential()} rounds (${skipAheadNs.toPrecision(2)} ns), against stepping`,
    (await timeRoundNs(engine, delayedExperiment, 2e6, 1)) / skipAheadNs,
    "x",
    { min: minSpeedUp },
  );
}
