// Helpers to drive a lab without a browser: in-memory storage and the editor's actions.
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { createEnvironmentChoice, withNewPolicy } from "../../web/families/edits.ts";
import { Lab } from "../../web/state/lab.ts";
import { engine } from "./support.ts";

/** In-memory Web Storage that holds at most `quotaCharacters` characters. */
export function createMemoryStorage(quotaCharacters = 5e6, items = new Map()) {
  return {
    items,
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index],
    getItem: (key) => items.get(key) ?? null,
    removeItem: (key) => items.delete(key),
    setItem(key, text) {
      const otherItems = [...items].filter(([otherKey]) => otherKey !== key);
      if (
        otherItems.reduce((sum, [, storedText]) => sum + storedText.length, text.length) >
        quotaCharacters
      )
        throw new Error("QuotaExceededError");
      items.set(key, text);
    },
  };
}

export function createMemoryBlobStore() {
  const blobsByKey = new Map();
  return {
    parts: blobsByKey,
    async put(entries) {
      for (const [key, blob] of entries) blobsByKey.set(key, structuredClone(blob));
    },
    get: async (key) => blobsByKey.get(key),
    async prune(isExpired) {
      for (const key of blobsByKey.keys()) if (isExpired(key, Date.now())) blobsByKey.delete(key);
    },
  };
}

/** Opens `experiment` in a new lab, which simulates only if `runs` is true. */
export function createLab(experiment = starterExperiment, { view, runs = false } = {}) {
  const lab = new Lab(engine);
  lab.runner.setHidden(!runs);
  lab.open(engine.check(experiment), { view });
  return lab;
}

export const toPlainJson = (value) => JSON.parse(JSON.stringify(value));
export const switchEnvironment = (lab, kind) =>
  lab.selectOption((draft) => createEnvironmentChoice(draft, kind));
export const addPolicy = (lab, kind) =>
  lab.applyStructuralEdit((draft, reconciler) => withNewPolicy(draft, kind, reconciler));
