import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { repositoryRoot } from "../../wasm/process.ts";
import { Engine } from "../../web/engine/engine.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";

export const engine = await Engine.start(spawnWorker, 2);

export function readData(relativePath) {
  return JSON.parse(readFileSync(join(repositoryRoot, "tests", "data", relativePath), "utf8"));
}

/** Returns the reference entries whose names match `pattern`. Fails if there are none. */
export function findReferences(pattern) {
  const matches = readData("randomised-exploration.json").filter(({ name }) => pattern.test(name));
  assert.ok(matches.length > 0, `no reference value matches ${pattern}`);
  return matches;
}

export function runExperiment(experiment, targetEngine = engine) {
  return targetEngine.run(targetEngine.check(experiment));
}

export function getFinalEstimate(policy, measure = "regret") {
  return { mean: policy[measure].mean.at(-1), stderr: policy[measure].stderr.at(-1) };
}

export function assertNear(actual, expected, tolerance, description = "") {
  assert.ok(
    Math.abs(actual - expected) <= tolerance,
    `${description}: ${actual} is not within ${tolerance} of ${expected}`,
  );
}

/** Asserts that an estimate is within four combined standard errors of a reference entry. */
export function assertAgrees({ mean, stderr }, { name, value, stderr: referenceStderr = 0 }) {
  assertNear(mean, value, 4 * Math.hypot(stderr, referenceStderr), name);
}

export function getFrame(experiment, round, { policy = 0, run = 0 } = {}) {
  return new Promise((resolve, reject) => {
    const replayController = engine.createReplayController((update) => {
      if ("progress" in update) return;
      replayController.close();
      if ("frame" in update) resolve(update.frame);
      else reject(new Error(update.error));
    });
    replayController.showRound(engine.check(experiment), policy, run, round);
  });
}

export function createRawLink(text) {
  const encodedPayload = deflateSync(text).toString("base64url");
  return `#e=1.${encodedPayload.length}.${encodedPayload}`;
}

/** Runs the built command line. */
export function runCli(args, input = "") {
  return spawnSync(process.execPath, [join(repositoryRoot, "dist", "cli.js"), ...args], {
    input,
    encoding: "utf8",
    maxBuffer: 1e8,
  });
}
