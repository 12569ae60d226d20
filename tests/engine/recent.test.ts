// Tests the list of recent experiments.
import assert from "node:assert/strict";
import { test } from "node:test";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { Autosaver } from "../../web/state/autosaver.ts";
import { maxRecentCount } from "../../web/state/recent.ts";
import { describeRecentRecords } from "../../web/state/recent-description.ts";
import { SnapshotStore } from "../../web/state/store.ts";
import {
  createLab,
  createMemoryBlobStore,
  createMemoryStorage,
  switchEnvironment,
} from "./lab-support.ts";
import { engine } from "./support.ts";

function createStore() {
  const [tabStorage, deviceStorage] = [createMemoryStorage(), createMemoryStorage()];
  const store = new SnapshotStore({
    getTabStorage: () => tabStorage,
    getDeviceStorage: () => deviceStorage,
    blobStore: createMemoryBlobStore(),
  });
  let entryCount = 0;
  /** Opens a lab under a new browser history entry. */
  function openLab(experiment, snapshot) {
    const lab = createLab(experiment);
    if (snapshot) lab.restoreEntry({ snapshot });
    new Autosaver(lab, store, `entry ${entryCount++}`, true);
    return lab;
  }
  return {
    store,
    openLab,
    listTitles: () =>
      store
        .listRecent()
        .map(({ title }) => title)
        .sort(),
  };
}

const createMeanAxis = (arm) => ({ path: `environment.means[${arm}]`, values: [0.1, 0.9] });

test("a point's older copy of its sweep does not overwrite the sweep's newer version", async () => {
  const { store, openLab, listTitles } = createStore();
  const sweepLab = openLab({ ...starterExperiment, title: "v1", sweep: { x: createMeanAxis(0) } });
  let pointLab = sweepLab;
  sweepLab.navigationHistory = {
    push: ({ snapshot }) => (pointLab = openLab(starterExperiment, snapshot)),
    goBack: () => false,
  };
  await sweepLab.openPoint(1);
  pointLab.setValue(["title"], "Point");
  sweepLab.setValue(["title"], "v2");
  const record = store.listRecent().find(({ title }) => title === "Point");
  openLab(starterExperiment, await store.reopen(record, engine)).returnToSweep();
  assert.deepEqual(listTitles(), ["Point", "v1", "v2"]);
});

test("one link opened many times is one entry, and many links evict only each other", () => {
  const { openLab, listTitles } = createStore();
  openLab(starterExperiment).setValue(["title"], "Mine");
  for (let index = 0; index < 2 * maxRecentCount; index++)
    openLab({ ...starterExperiment, title: "Link" });
  assert.deepEqual(listTitles(), ["Link", "Mine"]);
  for (let seed = 1; seed < 2 * maxRecentCount; seed++) openLab({ ...starterExperiment, seed });
  assert.equal(listTitles().length, maxRecentCount);
  assert.ok(listTitles().includes("Mine"));
});

test("opening a link to a draft retains the draft's menu history", async () => {
  const { store, openLab } = createStore();
  const lab = openLab(starterExperiment);
  lab.setValue(["environment", "means", 0], 0.123);
  switchEnvironment(lab, "riverswim");
  openLab(lab.validated.value.experiment);
  assert.equal(store.listRecent().length, 1);
  const reopenedLab = openLab(starterExperiment, await store.reopen(store.listRecent()[0], engine));
  switchEnvironment(reopenedLab, "bernoulli");
  assert.equal(reopenedLab.draft.value.environment.means[0], 0.123);
});

test("entries that differ in any field have different descriptions, and an invalid one has its own title", () => {
  const { store, openLab } = createStore();
  const withPolicy = (policy) => ({ policies: [{ label: "P", ...policy }] });
  const changes = [
    {},
    { environment: { kind: "bernoulli", means: [0.5, 0.4] } },
    { environment: { ...starterExperiment.environment, delay: 3 } },
    { sweep: { x: createMeanAxis(0) } },
    { sweep: { x: { ...createMeanAxis(0), values: [0.1, 0.8] } } },
    { sweep: { x: createMeanAxis(0), y: createMeanAxis(1) } },
    { seed: 7 },
    withPolicy({ kind: "ucb1", c: 1 }),
    withPolicy({ kind: "ucb1", c: 3 }),
    withPolicy({ kind: "custom", code: "//\n// first" }),
    withPolicy({ kind: "custom", code: "//\n// second" }),
  ];
  for (const change of changes) openLab({ ...starterExperiment, ...change });
  const invalidLab = openLab({ ...starterExperiment, title: "Old" });
  invalidLab.setValue(["runs"], "many");
  invalidLab.setValue(["title"], "New");
  const descriptions = describeRecentRecords(store.listRecent()).map(({ title, details }) =>
    [title, ...details].join("\n"),
  );
  assert.equal(new Set(descriptions).size, changes.length + 1, descriptions.join("\n\n"));
  for (const expectedPattern of [
    /^New\n.*Invalid: Runs must be/s,
    /Means 0.5, 0.4 /,
    /Heat map of Mean of arm 1 and Mean of arm 2/,
    /line 2: "\/\/ second"/,
  ])
    assert.ok(
      descriptions.some((text) => expectedPattern.test(text)),
      `${expectedPattern}`,
    );
});
