// Tests that an edit preserves the user's other settings, or that its notice names what changed.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { catalogue } from "../../web/engine/catalogue/lookup.ts";
import { estimateSeconds } from "../../web/engine/experiment/cost.ts";
import { setValue } from "../../web/families/edits.ts";
import { createGoalChoice } from "../../web/families/finite/goal.ts";
import {
  withActions,
  withoutState,
  withResizedTables,
  withState,
} from "../../web/families/mdp/edits.ts";
import { createGraphChoice, createLossesChoice } from "../../web/families/semibandit/family.ts";
import { dragMean } from "../../web/families/structured/structures.ts";
import { findPolicyKind } from "../../web/state/display-names.ts";
import { idKey } from "../../web/state/draft.ts";
import { getSweepVariables, withoutPolicy, withVariables } from "../../web/state/sweep.ts";
import { addPolicy, createLab, switchEnvironment, toPlainJson } from "./lab-support.ts";
import { testProperties } from "./properties.ts";

const getKinds = (lab) => lab.draft.value.policies.map(({ kind }) => kind);
const getSweptPaths = (lab) => getSweepVariables(lab.draft.value).map(({ path }) => path);
const chooseGoal = (lab, goal) => lab.selectOption((draft) => createGoalChoice(draft, goal));
const addSweep = (lab, variable) =>
  lab.editDraft((draft) =>
    withVariables(draft, (variables, axis) => (axis === "x" ? [variable] : variables)),
  );

test("a sweep over an MDP's cell follows it through a resize, or its removal is reported", () => {
  const lab = createLab();
  switchEnvironment(lab, "mdp");
  const resizeTables = (transformTables) =>
    lab.editDraft((draft) => withResizedTables(draft, transformTables(draft.environment)));
  addSweep(lab, { path: "environment.rewards[2][1]", from: 0, to: 1 });
  for (const transformTables of [withState, (tables) => withActions(tables, 3), withoutState]) {
    resizeTables(transformTables);
    assert.deepEqual(
      [getSweptPaths(lab), lab.notice.value, lab.errorMessage.value],
      [["environment.rewards[2][1]"], "", undefined],
    );
  }
  resizeTables(withoutState);
  assert.deepEqual(getSweptPaths(lab), []);
  assert.match(lab.notice.value, /^Removed: the sweep of .*row 3, entry 2/);

  // State 1 and action 1 are row 1 × 3 + 1 with three actions, and row 1 × 2 + 1 with two.
  addSweep(lab, { path: "environment.transitions[4][0]", values: [0.1] });
  resizeTables((tables) => withActions(tables, 2));
  assert.deepEqual(getSweptPaths(lab), ["environment.transitions[3][0]"]);
});

test("an environment's default policies are retained in the next environment, if they can run", () => {
  const lab = createLab();
  switchEnvironment(lab, "switching");
  lab.setValue(["policies", getKinds(lab).indexOf("exp3"), "eta"], 0.05);
  const previousPolicies = lab.draft.value.policies;
  switchEnvironment(lab, "sinusoid");
  assert.deepEqual(lab.draft.value.policies, previousPolicies);
  assert.doesNotMatch(lab.notice.value, /Tsallis|Exp3/);

  switchEnvironment(lab, "riverswim");
  const policyIds = lab.draft.value.policies.map((policy) => policy[idKey]);
  switchEnvironment(lab, "chain");
  assert.deepEqual(
    lab.draft.value.policies.map((policy) => policy[idKey]),
    policyIds,
  );
  assert.doesNotMatch(lab.notice.value, /PSRL/);
});

test("a policy that becomes another family's algorithm is named", () => {
  const lab = createLab({
    ...starterExperiment,
    policies: ["ids", "greedy", "ucb1"].map((kind) => ({ kind })),
  });
  switchEnvironment(lab, "linear");
  assert.match(
    lab.notice.value,
    /Replaced by the version for Linear[^:]*: Information-directed sampling and Greedy\./,
  );
});

test("each goal retains its own measure and its own policies", () => {
  const lab = createLab();
  lab.updateView({ measure: "reward" });
  lab.setValue(["policies", 1, "delta"], 0.2);
  addSweep(lab, { path: "policies[1].delta", values: [0.1, 0.2] });
  const previousState = toPlainJson([lab.draft.value, lab.view.value]);

  chooseGoal(lab, "fixed-confidence");
  assert.equal(lab.view.value.measure, "auto");
  lab.updateView({ measure: "samples" });
  for (const _ of starterExperiment.policies) lab.editDraft((draft) => withoutPolicy(draft, 0));
  chooseGoal(lab, "regret");
  assert.deepEqual(toPlainJson([lab.draft.value, lab.view.value]), previousState);

  addPolicy(lab, "moss");
  chooseGoal(lab, "fixed-confidence");
  assert.deepEqual(getKinds(lab).sort(), ["moss", "round-robin", "track-and-stop"]);
  assert.deepEqual([lab.view.value.measure, lab.view.value.lowerBound], ["samples", true]);
});

test("a label omits a swept value, and shows each opened point's value", async () => {
  const policies = [0.1, 0.2].map((delta) => ({ kind: "ucb", delta, label: `UCB, δ = ${delta}` }));
  const lab = createLab({ ...starterExperiment, policies });
  addSweep(lab, { path: "policies[0].delta", values: [1e-8, 0.5] });
  assert.deepEqual(lab.validated.value.labels, ["UCB, δ swept", "UCB, δ = 0.2"]);
  await lab.openPoint(0);
  assert.deepEqual(lab.validated.value.labels, ["UCB, δ = 1e-8", "UCB, δ = 0.2"]);
  lab.returnToSweep();
  lab.editDraft((draft) => withVariables(draft, () => []));
  assert.deepEqual(lab.validated.value.labels, ["UCB, δ = 0.1", "UCB, δ = 0.2"]);
});

test("a mean that is dragged within a structure stops at its family's limit", () => {
  for (const kind of ["poisson", "exponential"]) {
    const lab = createLab({
      ...starterExperiment,
      environment: { kind, means: [1, 3, 2], structure: { kind: "unimodal" } },
    });
    dragMean(lab, 0, -0.5);
    assert.equal(lab.errorMessage.value, undefined, kind);
    assert.ok(lab.draft.value.environment.means[0] < 1e-6, kind);
  }
});

test("edges retain their losses while another edge is entered, edited or deleted", () => {
  for (const lossFormat of ["means", "switching", "table"]) {
    const lab = createLab();
    switchEnvironment(lab, "paths");
    lab.selectOption((draft) => createGraphChoice(draft, "edges"));
    lab.setValue(["environment", "means"], [0.1, 0.2, 0.3, 0.4, 0.6]);
    if (lossFormat !== "means") lab.selectOption((draft) => createLossesChoice(draft, lossFormat));
    const [firstEdge, ...otherEdges] = lab.draft.value.environment.edges;
    const getLosses = ({ means, switching, table }) =>
      means ?? switching?.phases[0] ?? table.at(-1);
    for (const [edges, expectedLosses] of [
      [[firstEdge, [1], ...otherEdges]],
      [
        [firstEdge, [1, 4], ...otherEdges],
        [0.1, 0.5, 0.2, 0.3, 0.4, 0.6],
      ],
      [
        [firstEdge, [1, 4], ...otherEdges, [2, 4]],
        [0.1, 0.5, 0.2, 0.3, 0.4, 0.6, 0.5],
      ],
      [
        [[1, 4], ...otherEdges, firstEdge],
        [0.5, 0.2, 0.3, 0.4, 0.6, 0.1],
      ],
      [
        [...otherEdges, firstEdge],
        [0.2, 0.3, 0.4, 0.6, 0.1],
      ],
    ]) {
      setValue(lab, ["environment", "edges"], edges);
      if (!expectedLosses) continue;
      assert.equal(lab.errorMessage.value, undefined, lossFormat);
      assert.deepEqual(getLosses(lab.draft.value.environment), expectedLosses, lossFormat);
    }
  }
});

test("from a horizon of 1e9, switching environment increases the estimated time at most tenfold", () => {
  for (const runCount of [1, 1000]) {
    for (const { kind } of catalogue.environments.slice(1)) {
      const lab = createLab({ ...starterExperiment, horizon: 1e9, runs: runCount });
      const limitSeconds = 10 * Math.max(5, estimateSeconds(lab.validated.value));
      switchEnvironment(lab, kind);
      assert.equal(lab.errorMessage.value, undefined, kind);
      assert.ok(
        estimateSeconds(lab.validated.value) <= limitSeconds,
        `${kind}: ${estimateSeconds(lab.validated.value)} s`,
      );
      if (lab.draft.value.horizon < 1e9) assert.match(lab.notice.value, /horizon went from/, kind);
      if (kind === "paths") assert.ok(estimateSeconds(lab.validated.value) <= 5);
    }
  }
});

const environmentKinds = catalogue.environments
  .map(({ kind }) => kind)
  .filter((kind) => kind !== "losses");
testProperties([
  [
    "a first visit to an environment retains each policy that it lists, and no notice both removes and adds one",
    fc.property(
      fc.array(fc.constantFrom(...environmentKinds), { maxLength: 6 }),
      (kindSequence) => {
        const lab = createLab();
        const visitedKinds = new Set(["bernoulli"]);
        for (const kind of kindSequence) {
          const previousDraft = lab.draft.value;
          if (kind === previousDraft.environment.kind) continue;
          switchEnvironment(lab, kind);
          const currentDraft = lab.draft.value;
          const removedPolicies = previousDraft.policies.filter((oldPolicy) =>
            currentDraft.policies.every((policy) => policy[idKey] !== oldPolicy[idKey]),
          );
          if (!visitedKinds.has(kind) && kind !== "unbounded-outcomes")
            assert.deepEqual(
              removedPolicies.filter(
                (policy) =>
                  findPolicyKind(currentDraft, policy) === findPolicyKind(previousDraft, policy),
              ),
              [],
            );
          assert.doesNotMatch(lab.notice.value, /Set aside[^:]*: (.*?)\..* Added: \1\./);
          visitedKinds.add(kind);
        }
      },
    ),
    40,
  ],
]);
