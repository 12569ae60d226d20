import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { waitUntil } from "../wait.ts";
import { engine, getFrame } from "./support.ts";

test("prefetching emits no frame, and changes no frame", async () => {
  const validatedExperiment = engine.check({
    environment: { kind: "bernoulli", means: [0.5, 0.4] },
    policies: [{ kind: "thompson" }],
    horizon: 500_000,
  });
  async function collectFrames(rounds, lastRound) {
    const frames = [];
    const replayController = engine.createReplayController(
      ({ frame }) => frame && frames.push(frame),
    );
    replayController.prefetch(lastRound);
    for (const round of rounds) {
      replayController.showRound(validatedExperiment, 0, 0, round);
      await waitUntil(() => frames.at(-1)?.round === round);
      // The idle interval in which the replay runs ahead.
      await delay(20);
    }
    replayController.close();
    return frames;
  }
  const rounds = [10, 300_000, 11, 499_999];
  const frames = await collectFrames(rounds, 500_000);
  assert.deepEqual(
    frames.map(({ round }) => round),
    rounds,
  );
  assert.deepEqual(frames, await collectFrames(rounds));
});

test("observed and pending pulls add up to the arms that earlier rounds played", async () => {
  const finiteEnvironment = { kind: "bernoulli", means: [0.5, 0.4, 0.6] };
  const linearEnvironment = {
    kind: "linear",
    actions: [
      [1, 0],
      [0, 1],
      [0.6, 0.8],
    ],
    theta: [1, 0.5],
  };
  for (const [environment, kind, horizon] of [
    [{ ...finiteEnvironment, batch: 5 }, "thompson", 30],
    [{ ...finiteEnvironment, batch: 5 }, "thompson", 1e7],
    [{ ...finiteEnvironment, delay: 4 }, "ucb1", 30],
    [{ ...finiteEnvironment, batch: 3, delay: 4 }, "exp3", 30],
    [{ ...linearEnvironment, batch: 3, delay: 2 }, "linear-thompson", 30],
    [{ ...linearEnvironment, batch: 4 }, "exp2", 30],
  ]) {
    const { batch = 1, delay = 0 } = environment;
    const playedArms = [];
    for (let round = 1; round <= 16; round++) {
      const frame = await getFrame({ environment, policies: [{ kind }], horizon }, round);
      const observedCount = batch * Math.floor(Math.max(0, round - 1 - delay) / batch);
      for (const { arm, pulls, pending } of frame.arms) {
        const countPlays = (armList) => armList.filter((playedArm) => playedArm === arm).length;
        const expectedArmLists = [
          playedArms.slice(0, observedCount),
          playedArms.slice(observedCount),
        ];
        assert.deepEqual(
          [pulls, pending],
          expectedArmLists.map(countPlays),
          `${kind}, round ${round}`,
        );
      }
      playedArms.push(frame.played);
    }
  }
});
