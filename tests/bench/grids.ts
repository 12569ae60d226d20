// Times FTPL on grids. The cost of a draw should be proportional to the edge count.
import { calibrateRunCount, checkTarget, timeRun, withEngine } from "./measure.ts";

export async function benchGrids() {
  console.log("| Grid | Edges | Draws a round | ns for each edge of a draw |\n|---|--:|--:|--:|");
  const edgeCostsNs = [];
  await withEngine(1, async (engine) => {
    for (const sideLength of [5, 10, 20, 30]) {
      const edgeCount = 2 * sideLength * (sideLength - 1);
      const experiment = {
        environment: { kind: "paths", rows: sideLength, cols: sideLength },
        policies: [{ kind: "ftpl" }],
        horizon: 1000,
      };
      const runCount = await calibrateRunCount(engine, experiment, 1);
      const { seconds, report } = await timeRun(engine, { ...experiment, runs: runCount });
      const meanWork = report.policies[0].work.mean.at(-1);
      edgeCostsNs.push((seconds * 1e9) / runCount / meanWork);
      const drawsPerRoundText = (meanWork / edgeCount / experiment.horizon).toFixed(1);
      console.log(
        `| ${sideLength} × ${sideLength} | ${edgeCount} | ${drawsPerRoundText} | ${edgeCostsNs.at(-1).toFixed(1)} |`,
      );
    }
  });
  console.log();
  checkTarget(
    "The largest grid's cost for each edge, over the smallest's",
    edgeCostsNs.at(-1) / edgeCostsNs[0],
    "x",
    { max: 1.5 },
  );
}
