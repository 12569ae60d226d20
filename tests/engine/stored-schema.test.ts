// Pins the format of browser storage. The keys that these tests expect must never be renamed.
// The fixtures were written by the code of commit 36d65f2, and are never edited.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DraftStore } from "../../web/apps/lessons/draft-store.ts";
import { readFigure } from "../../web/apps/lessons/figure-block.ts";
import { readAssignment } from "../../web/engine/homework/assignment.ts";
import { getTemplates } from "../../web/panels/editor/code-editor/templates.ts";
import { PolicyCode } from "../../web/panels/editor/code-history.ts";
import { CodeStorage } from "../../web/panels/exercise/code-storage.ts";
import { describeRecentRecords } from "../../web/state/recent-description.ts";
import { hashText } from "../../web/state/snapshot.ts";
import { SnapshotStore } from "../../web/state/store.ts";
import {
  lastEntryFormat,
  scrollFormat,
  searchFormat,
  serialiseFigureSettings,
} from "../../web/state/stored-schema.ts";
import {
  createLab,
  createMemoryBlobStore,
  createMemoryStorage,
  switchEnvironment,
} from "./lab-support.ts";
import { engine, readData } from "./support.ts";

const tabFixture = readData("released-storage/format-1.json");
const menuFixture = readData("released-storage/format-1-menus-and-exercises.json");

const experiment = {
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: [{ kind: "custom", code: "// first" }, { kind: "ucb1" }],
  horizon: 20,
  runs: 2,
};

const createStorage = (items = {}) => createMemoryStorage(5e6, new Map(Object.entries(items)));
const listKeys = (object) => Object.keys(object).sort().join(" ");
const readJson = (storage, key) => JSON.parse(storage.getItem(key));

async function createStore(fixture = {}) {
  const [tab, device] = [createStorage(fixture.session), createStorage(fixture.local)];
  const blobStore = createMemoryBlobStore();
  await blobStore.put(new Map(Object.entries(fixture.database?.stores.parts ?? {})));
  const store = new SnapshotStore({
    getTabStorage: () => tab,
    getDeviceStorage: () => device,
    blobStore,
  });
  return { store, tab, device, blobStore };
}

/** Saves the lab's current snapshot, and returns the record and the snapshot as they are stored. */
async function saveLab(lab) {
  const context = await createStore();
  await context.store.save("key", lab.current.value, true);
  const storedRecord = readJson(context.tab, "regret-lab:step:key");
  return { ...context, storedRecord, storedSnapshot: JSON.parse(storedRecord.text) };
}

/** Asserts that `actual` has every value of `expected`. It may have more keys. */
function assertContains(actual, expected, path) {
  if (typeof expected !== "object" || !expected) return assert.equal(actual, expected, path);
  for (const [key, value] of Object.entries(expected))
    assertContains(actual?.[key], value, `${path}.${key}`);
}

test("every released snapshot loses no field when it is loaded and saved again", async () => {
  let snapshotCount = 0;
  for (const fixture of [tabFixture, menuFixture]) {
    const { store, tab } = await createStore(fixture);
    for (const [storageKey, json] of Object.entries(fixture.session)) {
      const [, key] = storageKey.split("regret-lab:step:");
      if (!key) continue;
      await store.save("copy", await store.load(key, engine), false);
      const [expectedRecord, actualRecord] = [
        JSON.parse(json),
        readJson(tab, "regret-lab:step:copy"),
      ];
      // Format 1 has no "isUnedited", so its long runs always need confirmation.
      const expectedText = expectedRecord.text.replaceAll('"mayWait":false', '"mayWait":true');
      assertContains(JSON.parse(actualRecord.text), JSON.parse(expectedText), key);
      assert.equal(actualRecord.fingerprint, expectedRecord.fingerprint);
      assert.deepEqual(actualRecord.parts, expectedRecord.parts);
      snapshotCount++;
    }
  }
  assert.equal(snapshotCount, 8);
});

test("released recent experiments are listed, and reopen with their menu history", async () => {
  const { store: tabStore } = await createStore(tabFixture);
  const titles = describeRecentRecords(tabStore.listRecent()).map(({ title }) => title);
  assert.deepEqual(titles, ["Figure", "Code", "Cell", "Sweep", "Table", "Opened twice"]);

  const { store } = await createStore(menuFixture);
  const lab = createLab();
  lab.restoreEntry({ snapshot: await store.reopen(store.listRecent()[0], engine) });
  assert.equal(lab.runner.phase.value, "paused");
  assert.deepEqual([lab.view.value.reference, lab.view.value.logX], [1, true]);
  switchEnvironment(lab, "bernoulli");
  assert.deepEqual(lab.draft.value.environment.means, [0.123, 0.4]);
});

test("a figure has its released storage key, whatever the order of its settings", () => {
  const { text } = JSON.parse(tabFixture.local["regret-lab:lesson:dq1go49qd5m"]);
  const figure = readFigure(/```experiment\n(.*)\n```/.exec(text)[1]);
  const reverseKeys = (object) => Object.fromEntries(Object.entries(object).reverse());
  const settingsJson = serialiseFigureSettings(
    "/",
    reverseKeys(figure.view),
    reverseKeys(figure.options),
  );
  assert.equal(hashText(settingsJson + JSON.stringify(figure.experiment)), "17vuj1r-3lhknt");
});

test("a released lesson draft opens, and a saved one has the pinned keys", async () => {
  const storage = createStorage(tabFixture.local);
  const draftStore = new DraftStore(() => storage, createMemoryBlobStore());
  const expectedSource = readJson(storage, "regret-lab:lesson:dq1go49qd5m");
  assert.deepEqual(draftStore.sources.value, { dq1go49qd5m: expectedSource });

  await draftStore.save("new", {
    text: "![](a.png)",
    terms: { gap: "Δ" },
    images: { "a.png": "a" },
  });
  assert.equal(
    storage.getItem("regret-lab:lesson:new"),
    `{"text":"![](a.png)","terms":{"gap":"Δ"},"imageKeys":{"a.png":"${hashText("a")}"},"images":{}}`,
  );
});

test("released exercise code opens, and saved code has the pinned keys", (context) => {
  const storage = createStorage(menuFixture.local);
  Object.defineProperty(globalThis, "localStorage", { value: storage, configurable: true });
  context.after(() => delete globalThis.localStorage);
  context.mock.method(Date, "now", () => 7);
  for (const [index, assignment] of menuFixture.assignments.entries())
    assert.deepEqual(new CodeStorage(readAssignment(assignment)).readCode(), {
      language: "python",
      javascript: `// assignment ${index}`,
      python: `# assignment ${index}`,
    });

  const [titledAssignment, untitledAssignment] = menuFixture.assignments;
  storage.items.clear();
  for (const assignment of [{ ...titledAssignment, id: "Week 3" }, untitledAssignment])
    new CodeStorage(readAssignment(assignment)).writeCode({ language: "python", python: "pass" });
  const codeJson = '"savedAt":7,"code":{"language":"python","python":"pass"}';
  assert.deepEqual(Object.fromEntries(storage.items), {
    "regret-lab:assignment:5j3eiv-guvqbl": `{"title":"Week 3",${codeJson}}`,
    "regret-lab:assignment:3tvgm-1sp7hiw": `{"title":"Exercise",${codeJson}}`,
  });
});

test("a snapshot and its records have the pinned keys", async () => {
  const lab = createLab(experiment);
  new PolicyCode(lab, 0, getTemplates("finite")).selectTemplate("UCB1");
  switchEnvironment(lab, "gaussian");
  lab.updateView({ reference: 1 });
  lab.runner.pause();
  lab.setValue(["runs"], "many");
  const { store, tab, device, storedRecord, storedSnapshot } = await saveLab(lab);

  assert.equal(listKeys(storedSnapshot), "codeHistories draft good isOwn look memory stance work");
  assert.equal(listKeys(storedSnapshot.look), "reference settings watched");
  assert.equal(
    listKeys(storedSnapshot.look.settings),
    "centre chart guarantees logX logY lowerBound measure picture pinned policy reference round " +
      "run scale slopes truth worst",
  );
  assert.equal(listKeys(storedSnapshot.stance), "hold mayWait paired");
  assert.equal(storedSnapshot.stance.hold, "paused");
  assert.equal(listKeys(storedSnapshot.memory), "environment environment: bernoulli");
  assert.equal(listKeys(storedSnapshot.memory.environment), "from to");
  assert.equal(
    JSON.stringify(storedSnapshot.codeHistories[storedSnapshot.draft.policies[0]["#"]]),
    '{"template":"UCB1","saved":[{"language":"javascript","template":"Random play",' +
      '"code":"// first","parameters":{},"isOpenInTab":false}]}',
  );

  assert.equal(listKeys(storedRecord), "fingerprint parts problem savedAt summary text title");
  assert.equal(
    listKeys(readJson(device, `regret-lab:recent:${storedRecord.fingerprint}`)),
    "fingerprint owners parts problem savedAt summary text title",
  );
  store.onPageHide();
  assert.equal(listKeys(readJson(tab, "regret-lab:tab:name")), "name savedAt");
  assert.deepEqual(
    [lastEntryFormat, scrollFormat, searchFormat].map(({ prefix }) => prefix),
    ["regret-lab:entry:", "regret-lab:scroll:", "regret-lab:search:"],
  );
});

test("an unedited experiment with a large table has the pinned keys", async () => {
  const table = Array.from({ length: 10_000 }, (_, rowIndex) => [1 + (rowIndex % 2), 1]);
  const lab = createLab({ ...experiment, environment: { kind: "outcomes", table } });
  const { blobStore, storedRecord, storedSnapshot } = await saveLab(lab);
  assert.deepEqual([storedRecord.isUnedited, storedSnapshot.isUnedited], [true, true]);
  const [blobKey] = storedRecord.parts;
  assert.deepEqual(storedSnapshot.draft.environment.table, { "@": blobKey });
  assert.equal(listKeys(await blobStore.get(blobKey)), "byColumns id length");
});

test("a code history that is stored as a blob is listed and reopens", async () => {
  const lab = createLab(experiment);
  for (let index = 0; index < 10; index++) {
    lab.setValue(["policies", 0, "code"], `// ${String(index).repeat(4000)}`);
    new PolicyCode(lab, 0, getTemplates("finite")).selectTemplate("Random play");
  }
  const { store, storedRecord } = await saveLab(lab);
  assert.equal(storedRecord.parts.length, 1);
  assert.equal(describeRecentRecords(store.listRecent()).length, 1);
  const reopenedLab = createLab();
  reopenedLab.restoreEntry({ snapshot: await store.load("key", engine) });
  const listSavedCode = (sourceLab) => new PolicyCode(sourceLab, 0, getTemplates("finite")).saved;
  assert.equal(listSavedCode(reopenedLab).length, 10);
  assert.deepEqual(listSavedCode(reopenedLab), listSavedCode(lab));
});
