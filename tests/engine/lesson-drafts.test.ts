// Model-based test of the lesson editor's storage. The model tracks only the images that each draft
// shows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as flushTasks } from "node:timers/promises";
import fc from "fast-check";
import { DraftStore, draftPrefix } from "../../web/apps/lessons/draft-store.ts";
import { addImages, updateFigure } from "../../web/apps/lessons/edits.ts";
import { readLessonFromSource } from "../../web/apps/lessons/read.ts";
import { createLab, createMemoryBlobStore, createMemoryStorage } from "./lab-support.ts";
import { testProperties } from "./properties.ts";

const createImage = (seed, paddingLength = 8) =>
  `data:image/png;base64,${"A".repeat(paddingLength)}${seed}`;
const fileNames = [
  "image.png",
  "image.png",
  "plot.png",
  "boxplot.png",
  "my plot.png",
  "é 100%.png",
];

function listShownImages(source) {
  const { blocks, errors } = readLessonFromSource(undefined, source);
  assert.deepEqual(errors, []);
  return [...blocks.join("").matchAll(/src="([^"]+)"/g)].map(([, data]) => data);
}

class Session {
  // The quota is smaller than one image.
  storage = createMemoryStorage(20_000);
  blobs = createMemoryBlobStore();
  /** For each draft id, its blocks and the image data that each block shows. */
  model = { first: [], second: [] };
  /** The last deleted block, which Undo in the text area would restore. */
  deleted = undefined;

  async openPage() {
    this.store = new DraftStore(() => this.storage, this.blobs);
    this.deleted = undefined;
    for (const id of Object.keys(this.model)) await this.store.loadImages(id);
  }

  writeText(id) {
    const text = ["# Title", ...this.model[id].map(({ block }) => block)].join("\n\n");
    return this.store.save(id, { text });
  }

  check() {
    for (const [id, blocks] of Object.entries(this.model)) {
      const expectedImages = blocks.map(({ data }) => data);
      assert.deepEqual(listShownImages(this.store.sources.value[id]), expectedImages);
    }
    assert.equal(this.store.hasUnsavedChanges, false);
  }
}

const actions = {
  async addImage(session, id, choiceIndex) {
    const imageData = createImage(choiceIndex % 7, 30_000);
    const [block] = addImages(session.store, id, {
      [fileNames[choiceIndex % fileNames.length]]: imageData,
    });
    assert.ok(block, "nothing was inserted");
    session.model[id].push({ block, data: imageData });
    await session.writeText(id);
  },
  deleteImage(session, id, choiceIndex) {
    const [entry] = session.model[id].splice(choiceIndex % (session.model[id].length || 1), 1);
    session.deleted = entry && { id, entry };
    return session.writeText(id);
  },
  undoDeletion(session) {
    const { id, entry } = session.deleted ?? {};
    session.deleted = undefined;
    if (!entry) return undefined;
    session.model[id].push(entry);
    return session.writeText(id);
  },
  async replaceDraft(session, id) {
    await session.store.remove(id);
    Object.assign(session, { model: { ...session.model, [id]: [] }, deleted: undefined });
    await session.writeText(id);
  },
  reload: (session) => session.openPage(),
};

const actionArbitrary = fc.tuple(
  fc.constantFrom(...Object.keys(actions), "addImage", "addImage"),
  fc.constantFrom("first", "second"),
  fc.nat(999),
);

testProperties([
  [
    "a draft shows each added image, and an image is deleted from storage with its last reference",
    fc.asyncProperty(fc.array(actionArbitrary, { maxLength: 20, size: "max" }), async (steps) => {
      const session = new Session();
      await session.openPage();
      for (const id of Object.keys(session.model)) await session.writeText(id);
      for (const [actionName, id, choiceIndex] of steps) {
        await actions[actionName](session, id, choiceIndex);
        await flushTasks();
        session.check();
        const referencedImages = Object.values(session.model).flatMap((blocks) =>
          blocks.map(({ data }) => data),
        );
        assert.deepEqual(
          [...session.blobs.parts.values()].sort(),
          [...new Set(referencedImages)].sort(),
        );
      }
    }),
    60,
  ],
]);

test("an image of storage format 1 stays beside its text until the blob store has it", async () => {
  const [storage, blobs] = [createMemoryStorage(), createMemoryBlobStore()];
  const source = { text: "# A\n\n![](a.png)", images: { "a.png": createImage(1) }, terms: {} };
  storage.setItem(`${draftPrefix}old`, JSON.stringify(source));
  const failingBlobStore = { ...blobs, put: () => Promise.reject(new Error("QuotaExceededError")) };
  for (const blobStore of [failingBlobStore, blobs, blobs]) {
    const store = new DraftStore(() => storage, blobStore);
    await store.loadImages("old");
    assert.deepEqual(store.sources.value.old, source);
    await store.save("old", { text: source.text });
    assert.equal(
      storage.getItem(`${draftPrefix}old`).includes("base64"),
      blobStore === failingBlobStore,
    );
  }
});

test("a failure to store an image is reported, and the text is still stored", async () => {
  const storage = createMemoryStorage();
  const blobs = {
    ...createMemoryBlobStore(),
    put: () => Promise.reject(new Error("QuotaExceededError")),
  };
  const store = new DraftStore(() => storage, blobs);
  await store.save("id", { text: "![](a.png) Mine", images: { "a.png": createImage(1) } });
  assert.deepEqual(store.unsavedIds.value, ["id"]);
  assert.match(storage.getItem(`${draftPrefix}id`), /Mine/);
});

test("updating a figure changes its experiment and view, and nothing else", () => {
  const lab = createLab();
  const figure = { experiment: lab.draft.value, caption: "Kept", charts: ["watch"] };
  const fence = `\`\`\`experiment\n${JSON.stringify(figure)}\n\`\`\`\n`;
  const text = `# Title\n\n${fence}\nBetween\n\n${fence}\nAfter\n`;
  lab.setValue(["horizon"], 77);
  lab.updateView({ logX: true });
  const edit = updateFigure(text, 9, lab.current.value);
  const updatedText = text.slice(0, edit.start) + edit.text + text.slice(edit.end);
  const { blocks } = readLessonFromSource(undefined, { text: updatedText, images: {}, terms: {} });
  assert.deepEqual(
    blocks.map((block) =>
      typeof block === "string"
        ? block.trim()
        : [block.experiment.horizon, block.view.logX, block.caption, ...block.options.charts],
    ),
    [[2000, false, "Kept", "watch"], "<p>Between</p>", [77, true, "Kept", "watch"], "<p>After</p>"],
  );
});
