import assert from "node:assert/strict";
import { test } from "node:test";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import {
  catalogue,
  getCompatiblePolicies,
  getEnvironmentKind,
} from "../../web/engine/catalogue/lookup.ts";
import { estimateSeconds } from "../../web/engine/experiment/cost.ts";
import { toCsv } from "../../web/engine/report/csv.ts";
import { buildReport } from "../../web/engine/report/report.ts";
import { DocumentError } from "../../web/engine/util/errors.ts";
import { createImportChoice, setValue } from "../../web/families/edits.ts";
import {
  createGapChoice,
  createMeansChoice,
  withArm,
  withoutArm,
} from "../../web/families/finite/arms.ts";
import { createActionSetChoice } from "../../web/families/linear/family.ts";
import { createGraphChoice, createLossesChoice } from "../../web/families/semibandit/family.ts";
import { createStructureChoice } from "../../web/families/structured/structures.ts";
import { createDisplay } from "../../web/panels/compare/display.ts";
import { describePartialResults } from "../../web/panels/compare/partial.ts";
import { Autosaver } from "../../web/state/autosaver.ts";
import { findPolicyKind, formatError } from "../../web/state/display-names.ts";
import { SnapshotStore } from "../../web/state/store.ts";
import { withoutPolicy } from "../../web/state/sweep.ts";
import { waitUntil } from "../wait.ts";
import {
  addPolicy,
  createLab,
  createMemoryBlobStore,
  createMemoryStorage,
  switchEnvironment,
  toPlainJson,
} from "./lab-support.ts";
import { engine, getFrame, runExperiment } from "./support.ts";

const structureKinds = [
  "unconstrained",
  "sparse",
  "linear",
  "unimodal",
  "lipschitz",
  "categorised",
  "rank1",
];
const selectOption = (lab, getChoice, option) =>
  lab.selectOption((draft) => getChoice(draft, option));
const getMeans = (lab) => lab.draft.value.environment.means;
const getWatchedPolicy = (lab) => lab.draft.value.policies[lab.view.value.policy];
const createMeanAxis = (arm) => ({ path: `environment.means[${arm}]`, from: 0, to: 1, steps: 3 });

function assertValidAndFast(lab, description) {
  assert.equal(lab.errorMessage.value, undefined, description);
  assert.ok(estimateSeconds(lab.validated.value) <= 5, description);
  const { runs, horizon } = lab.draft.value;
  if (runs !== starterExperiment.runs)
    assert.match(lab.notice.value, /Runs went from/, description);
  if (horizon !== starterExperiment.horizon)
    assert.match(lab.notice.value, /horizon went from/, description);
  assert.ok(runs >= 20, `${description} has ${runs} runs`);
}

test("each environment's default is valid and fast, shows its own view, and switching back restores the draft", async () => {
  const expectedViews = { losses: "weights", linear: "linear", logistic: "linear", graph: "graph" };
  for (const { kind, families } of catalogue.environments.slice(1)) {
    const lab = createLab(starterExperiment, {
      view: { ...createLab().view.value, policy: 1, reference: 2 },
    });
    const previousState = toPlainJson([lab.draft.value, lab.view.value]);
    switchEnvironment(lab, kind);
    assertValidAndFast(lab, kind);
    assert.equal(findPolicyKind(lab.draft.value, getWatchedPolicy(lab)).family, families[0], kind);
    if (expectedViews[kind])
      assert.equal((await getFrame(lab.draft.value, 1, lab.view.value)).view, expectedViews[kind]);
    switchEnvironment(lab, "bernoulli");
    assert.deepEqual(toPlainJson([lab.draft.value, lab.view.value]), previousState, kind);
  }
});

test("each newly added policy is valid, fast and watched", () => {
  for (const { kind } of getCompatiblePolicies(getEnvironmentKind("bernoulli"))) {
    // On more arms the menu disables these two: see menus.test.ts.
    const environment = ["bayes-optimal", "minimax"].includes(kind)
      ? { kind: "bernoulli", means: [0.5, 0.4] }
      : starterExperiment.environment;
    const lab = createLab({ ...starterExperiment, environment });
    addPolicy(lab, kind);
    assertValidAndFast(lab, kind);
    assert.deepEqual([getWatchedPolicy(lab).kind, lab.view.value.policy], [kind, 3]);
  }
});

test("a long experiment retains its run count when a policy is added", () => {
  const lab = createLab({ ...starterExperiment, runs: 1e6 });
  addPolicy(lab, "sp-k");
  assert.equal(lab.draft.value.runs, 1e6);
});

test("each structure's default has a gap of at least 0.05, and arms can be added and removed", () => {
  for (const kind of structureKinds) {
    const lab = createLab({
      ...starterExperiment,
      environment: { ...starterExperiment.environment, kind: "gaussian" },
    });
    selectOption(lab, createStructureChoice, kind);
    assertValidAndFast(lab, kind);
    const [bestMean, secondMean] = getMeans(lab).toSorted((a, b) => b - a);
    assert.ok(bestMean - secondMean >= 0.05, kind);
    for (const _ of [1, 2])
      lab.applyStructuralEdit((draft, reconciler) => withArm(draft, 0.5, reconciler));
    assert.deepEqual([lab.errorMessage.value, getMeans(lab).length], [undefined, 6], kind);
    lab.applyStructuralEdit((draft, reconciler) => withoutArm(draft, 1, reconciler));
    assert.deepEqual([lab.errorMessage.value, getMeans(lab).length], [undefined, 5], kind);
  }
});

test("browsing the structures preserves the means, and entered means carry over to the next structure", () => {
  const lab = createLab();
  const previousDraft = toPlainJson(lab.draft.value);
  for (const kind of ["sparse", "rank1", "unimodal", "sparse", ""]) {
    selectOption(lab, createStructureChoice, kind);
    if (kind === "unimodal") assert.deepEqual(getMeans(lab), starterExperiment.environment.means);
  }
  assert.deepEqual(toPlainJson(lab.draft.value), previousDraft);

  const unimodalMeans = [0.1, 0.2, 0.5, 0.9, 0.4, 0.3];
  selectOption(lab, createStructureChoice, "sparse");
  lab.setValue(["environment", "means"], unimodalMeans);
  assert.match(lab.errorMessage.value, /^Structure "Sparse" does not hold/);
  selectOption(lab, createStructureChoice, "unimodal");
  assert.deepEqual([getMeans(lab), lab.errorMessage.value], [unimodalMeans, undefined]);
});

test("an action set and a graph are restored when their option is selected again", () => {
  const linearLab = createLab({
    environment: {
      kind: "linear",
      actions: [
        [1, 0],
        [0.3, 0.4],
      ],
      theta: [0.1, 0.9],
    },
    policies: [{ kind: "ucb1", c: 3, label: "Mine" }],
    sweep: { x: { path: "policies[0].c", values: [1, 2] } },
  });
  const pathsLab = createLab({
    environment: {
      kind: "paths",
      edges: [
        [1, 2],
        [2, 3],
        [1, 3],
      ],
      means: [0.1, 0.2, 0.9],
    },
    policies: [{ kind: "ftpl" }],
  });
  for (const [lab, getChoice, options, expectedNotice] of [
    [
      linearLab,
      createActionSetChoice,
      ["ball", "cube", "list"],
      /^Set aside: Mine, the sweep of .* of Mine/,
    ],
    [pathsLab, createGraphChoice, ["grid", "stages", "edges"], /^Set aside: Edges and Mean losses/],
  ]) {
    const previousDraft = toPlainJson(lab.draft.value);
    for (const option of options) {
      selectOption(lab, getChoice, option);
      assert.equal(lab.errorMessage.value, undefined);
      if (option === options[0]) assert.match(lab.notice.value, expectedNotice);
    }
    assert.deepEqual(toPlainJson(lab.draft.value), previousDraft);
  }
});

test("mean losses do not become rewards, and tables and grids fit their horizon and size", () => {
  const setsLab = createLab({
    environment: { kind: "m-sets", m: 1, means: [0.1, 0.2] },
    policies: [{ kind: "ftpl" }],
  });
  switchEnvironment(setsLab, "bernoulli");
  assert.deepEqual(getMeans(setsLab), starterExperiment.environment.means);

  const longLab = createLab({ ...starterExperiment, horizon: 10_000 });
  switchEnvironment(longLab, "losses");
  assert.deepEqual([longLab.errorMessage.value, longLab.draft.value.horizon], [undefined, 2000]);

  const environment = { kind: "paths", rows: 2, cols: 2, means: [0.1, 0.2, 0.3, 0.4] };
  const gridLab = createLab({
    environment,
    policies: [{ kind: "ftpl" }],
    horizon: 100_000,
    runs: 1,
  });
  setValue(gridLab, ["environment", "rows"], "");
  setValue(gridLab, ["environment", "rows"], 3);
  assert.equal(gridLab.errorMessage.value, undefined);
  assert.match(gridLab.notice.value, /old size: Mean losses/);
  selectOption(gridLab, createLossesChoice, "table");
  assert.equal(gridLab.errorMessage.value, undefined);
  for (const _ of [1, 2]) gridLab.moveInHistory("undo");
  assert.deepEqual(getMeans(gridLab), environment.means);
});

test("a sweep follows its arm, and is removed with that arm or its environment", () => {
  const lab = createLab({
    ...starterExperiment,
    sweep: { x: createMeanAxis(1), y: { ...createMeanAxis(2), steps: 4 } },
  });
  const getSweptPaths = () => Object.values(lab.draft.value.sweep ?? {}).map(([{ path }]) => path);
  lab.applyStructuralEdit((draft, reconciler) => withoutArm(draft, 0, reconciler));
  assert.deepEqual(
    [getSweptPaths(), lab.notice.value],
    [["environment.means[0]", "environment.means[1]"], ""],
  );
  lab.applyStructuralEdit((draft, reconciler) => withoutArm(draft, 0, reconciler));
  assert.deepEqual([lab.draft.value.sweep.x[0].steps, getMeans(lab)[0]], [4, 0.6]);
  assert.equal(lab.notice.value, "Set aside: the sweep of Mean of arm 1.");

  const environment = { kind: "bernoulli", means: [0.1, 0.2] };
  for (const getChoice of [
    (draft) => createMeansChoice(draft, "prior"),
    (draft) => createImportChoice(draft, { ...draft, environment }),
  ]) {
    lab.selectOption(getChoice);
    assert.deepEqual([getSweptPaths(), lab.validated.value.axes], [[], undefined]);
    lab.moveInHistory("undo");
  }
  lab.selectOption((draft) => createImportChoice(draft, { ...draft, environment }));
  switchEnvironment(lab, "gaussian");
  assert.deepEqual(getSweptPaths(), []);
  for (const _ of [1, 2]) lab.moveInHistory("undo");
  selectOption(lab, createGapChoice, "x");
  assert.deepEqual(
    [getSweptPaths(), lab.errorMessage.value],
    [["environment.means.gap"], undefined],
  );
});

test("the reference and the watched policy follow their owners, through undo too", () => {
  const lab = createLab();
  const getRoleIndices = () => [lab.view.value.reference, lab.view.value.policy];
  lab.updateView({ reference: 2, policy: 1 });
  lab.editDraft((draft) => withoutPolicy(draft, 0));
  assert.deepEqual(getRoleIndices(), [1, 0]);
  lab.editDraft((draft) => withoutPolicy(draft, 1));
  assert.deepEqual(getRoleIndices(), [-1, 0]);
  assert.equal(lab.notice.value, "Removed: KL-UCB+. KL-UCB+ is no longer the reference.");
  for (const _ of [1, 2]) lab.moveInHistory("undo");
  assert.deepEqual(getRoleIndices(), [2, 1]);
});

test("a label follows the value that it quotes, and no other number", () => {
  const lab = createLab({
    ...starterExperiment,
    policies: [{ kind: "ucb", label: "Group 1 (δ = 1/n), n = 1" }],
  });
  for (const [value, quotedText] of [
    [1, "1"],
    ["", "?"],
    [0.01, "0.01"],
  ]) {
    lab.setValue(["policies", 0, "delta"], value);
    assert.equal(getWatchedPolicy(lab).label, `Group 1 (δ = ${quotedText}), n = 1`);
  }
});

test("error messages use the form's field labels", () => {
  const sweep = { x: [{ path: "policies[3].epsilon", from: 0, to: 1 }] };
  const policies = [...starterExperiment.policies, { kind: "epsilon-greedy" }];
  for (const [path, value, expectedMessage] of [
    [["environment", "means", 0], 2, "Mean of arm 1 must be between 0 and 1, not 2"],
    [["horizon"], "environment.means", 'Horizon n must be a number, not "environment.means"'],
    [["policies", 0, "beta"], [1, -1, 1, 1], /^Prior losses β, arm 2 of Thompson sampling must/],
    [
      ["sweep", "x", 0, "to"],
      2,
      /^"To" in the sweep of Exploration ε of ε-greedy reaches .*, but Exploration ε of ε-greedy must/,
    ],
  ]) {
    const lab = createLab({ ...starterExperiment, policies, sweep });
    lab.setValue(path, value);
    assert[typeof expectedMessage === "string" ? "equal" : "match"](
      lab.errorMessage.value,
      expectedMessage,
    );
  }
  assert.equal(
    formatError(new DocumentError("", "is empty"), starterExperiment),
    "The document is empty",
  );
});

const slowExperiment = { ...starterExperiment, horizon: 200, runs: 1e7 };
const getRunCounts = (lab) =>
  lab.runner.results.value?.policies.map(({ outcome }) => outcome?.runs ?? 0);

test("Pause and Cancel persist through edits, and the finished runs are retained", async () => {
  for (const [methodName, expectedPhase] of [
    ["pause", "paused"],
    ["cancel", "cancelled"],
  ]) {
    const lab = createLab(slowExperiment, { runs: true });
    lab.runner.resume();
    await waitUntil(() => getRunCounts(lab)?.every((runCount) => runCount > 0));
    lab.runner[methodName]();
    const previousRunCounts = getRunCounts(lab);
    lab.setValue(["title"], "New");
    lab.setValue(["policies", 0, "label"], "Mine");
    lab.updateView({ reference: 1 });
    lab.setValue(["policies", 1, "delta"], 0.5);
    assert.equal(getRunCounts(lab)[1], 0);
    lab.moveInHistory("undo");
    assert.equal(lab.runner.phase.value, expectedPhase);
    assert.ok(getRunCounts(lab).every((runCount, index) => runCount >= previousRunCounts[index]));
    assert.equal(lab.runner.results.value.policies[0].label, "Mine");
    assert.match(
      describePartialResults(lab.runner.results.value),
      /^[\d, to]+ of 10,000,000 runs$/,
    );
    lab.close();
  }
});

test("a link that awaits confirmation still awaits it after a rename", async () => {
  const lab = createLab({ ...starterExperiment, horizon: 1e9 }, { runs: true });
  await waitUntil(() => lab.runner.phase.value === "asking");
  lab.setValue(["title"], "New");
  assert.equal(lab.runner.phase.value, "asking");
  lab.setValue(["horizon"], 10);
  await waitUntil(() => lab.runner.phase.value === "done");
});

test("trusted experiments, and short ones from a link, need no confirmation however slow the device", async () => {
  const longExperiment = { ...starterExperiment, horizon: 1e9 };
  for (const [experiment, options, expectedPhase] of [
    [longExperiment, {}, "asking"],
    [longExperiment, { isUserOwned: false, isTrusted: true }, "running"],
    [starterExperiment, {}, "running"],
  ]) {
    const storages = createDevice().tab();
    const [lab, reloadedLab] = [createLab(), createLab()];
    lab.open(engine.check(experiment), options);
    new Autosaver(lab, new SnapshotStore(storages), "entry", true);
    reloadedLab.restoreEntry({ snapshot: await new SnapshotStore(storages).load("entry", engine) });
    for (const { runner } of [lab, reloadedLab]) {
      Object.defineProperty(runner.comparison, "progress", {
        value: { share: 0, secondsLeft: 600 },
      });
      runner.setHidden(false);
      assert.equal(runner.phase.value, expectedPhase);
      runner.cancel();
    }
  }
});

test("sweeping a policy's parameter makes it the one that a heat map shows", () => {
  const lab = createLab();
  lab.setValue(["sweep"], {
    x: [createMeanAxis(0)],
    y: [{ path: "policies[1].delta", values: [0.01, 0.1] }],
  });
  assert.equal(createDisplay(lab.view.value, lab.validated.value).policy, 1);
});

test("a cancelled sweep survives opening a cell, exports its actual counts, and resumes to the same results", async () => {
  const sweptExperiment = {
    ...starterExperiment,
    horizon: 100,
    runs: 300,
    sweep: { x: createMeanAxis(0), y: createMeanAxis(1) },
  };
  const lab = createLab(sweptExperiment, { runs: true });
  const { comparison } = lab.runner;
  const countFinishedPoints = () =>
    comparison.comparisonResults.points.runs.filter((runCount) => runCount > 0).length;
  const { onChange } = comparison;
  comparison.onChange = () => (countFinishedPoints() >= 2 ? lab.runner.cancel() : onChange());
  await waitUntil(() => lab.runner.phase.value === "cancelled");
  comparison.onChange = onChange;
  const partialDescription = describePartialResults(lab.runner.results.value);
  assert.equal(partialDescription, "2 of 9 points");
  const [header, ...rows] = [
    ...toCsv({
      partial: partialDescription,
      ...buildReport(lab.runner.results.value, engine.runDistribution),
    }),
  ]
    .join("")
    .trim()
    .split("\n");
  assert.match(header, /,partial$/);
  for (const row of rows) assert.match(row, /,300,[\d.]+,[\d.]+,2 of 9 points$/);

  await lab.openPoint(4);
  await waitUntil(() => lab.runner.phase.value === "done");
  lab.returnToSweep();
  assert.deepEqual(
    [lab.runner.phase.value, describePartialResults(lab.runner.results.value)],
    ["cancelled", partialDescription],
  );
  lab.runner.resume();
  await waitUntil(() => lab.runner.phase.value === "done");
  assert.equal(describePartialResults(lab.runner.results.value), undefined);
  assert.deepEqual(
    buildReport(lab.runner.results.value, engine.runDistribution).policies.map(
      (policy) => policy.regret.mean,
    ),
    (await runExperiment(sweptExperiment)).policies.map((policy) => policy.regret.mean),
  );
});

function createDevice(quota) {
  const [deviceStorage, blobStore] = [createMemoryStorage(quota), createMemoryBlobStore()];
  const tab = (tabStorage = createMemoryStorage(quota)) => ({
    getTabStorage: () => tabStorage,
    getDeviceStorage: () => deviceStorage,
    blobStore,
    tabStorage,
  });
  return { tab, blobStore };
}

test("two tabs retain their own drafts, even if one is the other's duplicate", async () => {
  const { tab } = createDevice();
  const [firstTab, lab] = [tab(), createLab()];
  const store = new SnapshotStore(firstTab);
  new Autosaver(lab, store, "entry", true);
  lab.setValue(["title"], "Both");

  const secondTab = tab(createMemoryStorage(5e6, new Map(firstTab.tabStorage.items)));
  const [duplicateLab, otherStore] = [createLab(), new SnapshotStore(secondTab)];
  duplicateLab.restoreEntry({ snapshot: await otherStore.load("entry", engine) });
  new Autosaver(duplicateLab, otherStore, "entry", true);
  assert.equal(store.listRecent().length, 1);
  duplicateLab.setValue(["title"], "Second");
  lab.setValue(["title"], "First");
  assert.equal((await otherStore.load("entry", engine)).draft.title, "Second");

  // A reload continues under the same tab id.
  store.onPageHide();
  new Autosaver(lab, new SnapshotStore(firstTab), "entry", true);
  lab.setValue(["runs"], "");
  const reopenedSnapshots = await Promise.all(
    store.listRecent().map((record) => store.reopen(record, engine)),
  );
  assert.deepEqual(reopenedSnapshots.map(({ draft }) => [draft.title, draft.runs]).sort(), [
    ["First", ""],
    ["Second", 1000],
  ]);
});

test("a large table is stored once, reopens from the recent list, and is deleted when the list is cleared", async () => {
  const { tab, blobStore } = createDevice(50_000);
  const table = Array.from({ length: 20_000 }, (_, index) => [1 + (index % 2), 1 / (1 + index)]);
  const lab = createLab({ ...starterExperiment, environment: { kind: "outcomes", table } });
  const autosaver = new Autosaver(lab, new SnapshotStore(tab()), "entry", true);
  await waitUntil(() => !autosaver.hasUnsavedChanges);
  lab.setValue(["title"], "Trial");
  assert.deepEqual([autosaver.hasUnsavedChanges, blobStore.parts.size], [false, 1]);

  const laterStore = new SnapshotStore(tab());
  const { draft } = await laterStore.reopen(laterStore.listRecent()[0], engine);
  assert.deepEqual([draft.title, draft.environment.table], ["Trial", table]);
  await laterStore.clearRecent();
  assert.deepEqual([laterStore.listRecent(), blobStore.parts.size], [[], 0]);
});

test("full storage is reported, and a failed write evicts no earlier experiment", () => {
  const { tab } = createDevice(6000);
  const store = new SnapshotStore(tab());
  new Autosaver(createLab({ ...starterExperiment, title: "Earlier" }), store, "one", true);
  const lab = createLab({
    ...starterExperiment,
    policies: [{ kind: "custom", code: "/".repeat(7000) }],
  });
  const autosaver = new Autosaver(lab, store, "two", true);
  assert.deepEqual([lab.isStored.value, autosaver.hasUnsavedChanges], [false, true]);
  assert.deepEqual(
    store.listRecent().map(({ title }) => title),
    ["Earlier"],
  );
});
