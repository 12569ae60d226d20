// Tests that every editor menu enables only valid options, from each environment and each of its
// forms.
import assert from "node:assert/strict";
import { test } from "node:test";
import { h } from "preact";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import {
  catalogue,
  filterApplicable,
  getEnvironmentKind,
} from "../../web/engine/catalogue/lookup.ts";
import { Fields } from "../../web/families/shared/Fields.tsx";
import { findPolicyKind } from "../../web/state/display-names.ts";
import { createLab, switchEnvironment } from "./lab-support.ts";
import { findMenus } from "./menus.ts";
import { runExperiment } from "./support.ts";

const isFormMenu = ({ label }) => !/^(Add|Environment kind|Vary|Spacing)/.test(label);
const findMenu = (lab, label) => findMenus(lab).find((menu) => menu.label === label);

/**
 * Selects each enabled entry in turn, calls `visitEntry` if the result is valid, and undoes the
 * selection.
 */
async function forEachEntry(lab, menus, description, visitEntry) {
  for (const { label, values, getDisabledReason, select } of menus) {
    for (const value of values) {
      const [entryDescription, previousDraft] = [
        `${description} > ${label}: ${value}`,
        lab.draft.value,
      ];
      const validationError = getDisabledReason(value);
      if (validationError !== undefined) {
        assert.match(validationError, /\w+ \w+ \w+/, entryDescription);
        assert.doesNotMatch(
          validationError,
          /environment\.|policies\[|^(.{4,}) "\1"/,
          entryDescription,
        );
        continue;
      }
      select(value);
      await lab.waitForValidation();
      assert.equal(lab.errorMessage.value, undefined, entryDescription);
      await visitEntry?.(entryDescription, label);
      if (lab.draft.value !== previousDraft) lab.moveInHistory("undo");
    }
  }
}

/** Plays the first rounds, since custom code can be valid and still fail when it is called. */
async function assertRuns(lab, description) {
  const { sweep: _, ...experiment } = lab.draft.value;
  const policies = experiment.policies.filter(({ kind }) => kind === "custom");
  if (policies.length === 0) return;
  const report = await runExperiment({ ...experiment, policies, horizon: 3, runs: 1 });
  for (const { error } of report.policies) assert.equal(error, undefined, description);
}

/** The menus of the parameters of the last policy. */
function findPolicyMenus(lab) {
  const draft = lab.draft.value;
  const policyIndex = draft.policies.length - 1;
  const { parameters } = findPolicyKind(draft, draft.policies[policyIndex]);
  const applicableParameters = filterApplicable(
    parameters,
    getEnvironmentKind(draft.environment.kind),
  );
  if (draft.policies[policyIndex].kind === "custom") return [];
  return findMenus(
    lab,
    h(Fields, { path: ["policies", policyIndex], parameters: applicableParameters }),
  );
}

for (const { kind } of catalogue.environments) {
  test(`from ${kind} and each of its forms, every enabled entry gives a valid experiment`, async () => {
    const lab = createLab();
    if (kind !== "bernoulli") switchEnvironment(lab, kind);
    const menus = findMenus(lab);
    for (const { label, values, getDisabledReason } of menus.filter(isFormMenu))
      assert.deepEqual(
        values.filter(getDisabledReason),
        [],
        `${label} has disabled entries at the start`,
      );

    await forEachEntry(lab, menus, kind, async (description, label) => {
      if (label === "Add a policy") await forEachEntry(lab, findPolicyMenus(lab), description);
      if (isFormMenu({ label })) {
        const nestedMenus = findMenus(lab).filter((menu) => menu.label !== "Environment kind");
        await forEachEntry(lab, nestedMenus, description, (entryDescription) =>
          assertRuns(lab, entryDescription),
        );
      }
      await assertRuns(lab, description);
    });
  });
}

test("after any change of environment, custom code either runs or is removed with a notice", async () => {
  for (const sourceKind of ["bernoulli", "linear", "contextual", "paths", "riverswim"]) {
    for (const suffix of ["", "\n// Edited."]) {
      const lab = createLab();
      if (sourceKind !== "bernoulli") switchEnvironment(lab, sourceKind);
      findMenu(lab, "Add a policy").select("custom");
      const policyIndex = lab.draft.value.policies.length - 1;
      lab.setValue(
        ["policies", policyIndex, "code"],
        lab.draft.value.policies[policyIndex].code + suffix,
      );
      await forEachEntry(
        lab,
        [findMenu(lab, "Environment kind")],
        sourceKind,
        async (description) => {
          await assertRuns(lab, description);
          if (lab.draft.value.policies.every(({ kind }) => kind !== "custom"))
            assert.match(lab.notice.value, /Your own code|\d more/, description);
        },
      );
    }
  }
});

test("with a sweep, every enabled variable and spacing gives a valid experiment", async () => {
  for (const x of [
    { path: "environment.means[0]", from: 0, to: 1 },
    { path: "horizon", values: [10, 100] },
    { path: "policies[1].delta", from: 0.01, to: 0.5 },
  ]) {
    const lab = createLab({ ...starterExperiment, sweep: { x } });
    const menus = findMenus(lab).filter(({ label }) => /^(Add to|Spacing)/.test(label));
    assert.equal(menus.length, 3);
    await forEachEntry(lab, menus, x.path);
  }
});

test("an entry that would not run is disabled, with the cause", () => {
  const withEnvironment = (environment) => ({ ...starterExperiment, environment });
  const means = [0.5, 0.7, 0.6, 0.35];
  const withGeneratedArms = (armCount) =>
    withEnvironment({ kind: "bernoulli", means: { kind: "evenly-spaced", arms: armCount } });
  const table = Array.from({ length: 20_000 }, (_, rowIndex) => [1 + (rowIndex % 3), rowIndex % 2]);
  const priorExperiment = withEnvironment({ kind: "bernoulli", arms: 4, prior: {} });
  const driftExperiment = withEnvironment({ kind: "bernoulli", means, change: { kind: "drift" } });
  const sweep = { x: { path: "environment.means[0]", from: 0, to: 1 } };
  for (const [experiment, label, value, expectedMessage] of [
    [
      withEnvironment({ kind: "poisson", means }),
      "Add a policy",
      "ids",
      /^Information-directed sampling needs rewards in/,
    ],
    [driftExperiment, "Structure", "unimodal", /needs fixed "Means"/],
    [withGeneratedArms(200), "Structure", "unimodal", /at most 100 arms, not 200/],
    [withGeneratedArms(100_000), "Structure", "categorised", /at most 100 arms/],
    [withEnvironment({ kind: "outcomes", table }), "Add a policy", "minimax", /2 arms, not 3/],
    [withGeneratedArms(10), "Add a policy", "minimax", /^Minimax needs 2 arms, not 10/],
    [
      withEnvironment({ kind: "bernoulli", means: [0.1, 0.2, 0.77] }),
      "Add a policy",
      "minimax",
      /2 arms, not 3/,
    ],
    [priorExperiment, "Add a policy", "minimax", /^Minimax needs 2 arms, not 4/],
    [priorExperiment, "Add a policy", "osub", /structure is "Unimodal"/],
    [{ ...starterExperiment, sweep }, "Add to the x axis", "horizon", /Horizon n/],
    [
      withEnvironment({ kind: "gaussian", means: [10, 30, 20, 5] }),
      "Structure",
      "rank1",
      /"Rank one" does not hold/,
    ],
  ])
    assert.match(
      findMenu(createLab(experiment), label).getDisabledReason(value) ?? "enabled",
      expectedMessage,
    );
});

test("an option that was left with an error can be selected again", () => {
  const lab = createLab();
  lab.setValue(["environment", "means", 0], 7);
  findMenu(lab, "How the means are given").select("one-best");
  assert.equal(lab.errorMessage.value, undefined);
  const menu = findMenu(lab, "How the means are given");
  assert.equal(menu.getDisabledReason("list"), undefined);
  menu.select("list");
  assert.equal(lab.draft.value.environment.means[0], 7);
});
