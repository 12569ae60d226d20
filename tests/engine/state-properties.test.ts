// Model-based test of a lab under random user actions. The model tracks only names and entered
// values: policy labels and arm names are unique, so it needs no ids.
import assert from "node:assert/strict";
import fc from "fast-check";
import { createImportChoice } from "../../web/families/edits.ts";
import {
  createMeansChoice,
  getMeansMode,
  withArm,
  withName,
  withoutArm,
} from "../../web/families/finite/arms.ts";
import { createStructureChoice } from "../../web/families/structured/structures.ts";
import { getTemplates } from "../../web/panels/editor/code-editor/templates.ts";
import { PolicyCode } from "../../web/panels/editor/code-history.ts";
import { Autosaver } from "../../web/state/autosaver.ts";
import { isDeepEqual, parsePath } from "../../web/state/draft.ts";
import { Lab } from "../../web/state/lab.ts";
import { parseSnapshot, serialiseSnapshot } from "../../web/state/snapshot.ts";
import { SnapshotStore } from "../../web/state/store.ts";
import {
  getSweepVariables,
  withoutPolicy,
  withPolicies,
  withVariables,
} from "../../web/state/sweep.ts";
import {
  createLab,
  createMemoryBlobStore,
  createMemoryStorage,
  switchEnvironment,
  toPlainJson,
} from "./lab-support.ts";
import { testProperties } from "./properties.ts";
import { engine } from "./support.ts";

const initialExperiment = {
  environment: { kind: "bernoulli", means: [0.5, 0.7, 0.6], names: ["a", "b", "c"] },
  policies: [
    { kind: "thompson", beta: 3, label: "P" },
    { kind: "epsilon-greedy", label: "Q" },
    { kind: "ucb1", label: "R" },
    { kind: "custom", label: "S" },
  ],
  horizon: 20,
  runs: 2,
};
const tunableParameters = { thompson: "beta", "epsilon-greedy": "epsilon", ucb1: "c" };

class Session {
  nameCount = 0;
  /** The states that undo must restore, oldest first. */
  past = [];
  future = [];
  /** For each environment kind, the draft at the time the user switched away from it. */
  draftsByKind = {};
  /** Maps a sweep variable's first value to the name of the policy or arm that it varies. */
  owners = new Map();
  reference = undefined;
  suspension = undefined;
  /** For each custom policy's label, the code that was entered and has not been overwritten. */
  enteredCodeByLabel = {};
  /** The drafts of closed tabs. The recent list must still contain each of them. */
  closedDrafts = [];

  constructor() {
    const [tabStorage, deviceStorage] = [createMemoryStorage(), createMemoryStorage()];
    this.storages = {
      getTabStorage: () => tabStorage,
      getDeviceStorage: () => deviceStorage,
      blobStore: createMemoryBlobStore(),
    };
    this.attach(createLab(initialExperiment));
  }

  attach(lab) {
    this.lab = lab;
    this.store = new SnapshotStore(this.storages);
    this.autosaver = new Autosaver(lab, this.store, "tab", true);
  }

  close() {
    this.autosaver.stop();
    this.lab.close();
  }

  get draft() {
    return this.lab.draft.value;
  }

  get state() {
    const { draft, validated, error, view } = this.lab;
    return toPlainJson([draft.value, validated.value.experiment, error.value?.message, view.value]);
  }

  get checkpoint() {
    const { state, draftsByKind, reference, enteredCodeByLabel } = this;
    return { state, draftsByKind, reference, enteredCodeByLabel };
  }

  /**
   * Applies `action` as one undo step, and asserts that the notice names every removed policy or
   * sweep.
   */
  async applyEdit(action) {
    const [previousDraft, checkpoint] = [this.draft, this.checkpoint];
    action(this.lab);
    this.lab.history.endGesture();
    const notice = this.lab.notice.value;
    if (this.draft === previousDraft) return;
    await this.lab.waitForValidation();
    this.past.push(checkpoint);
    this.future = [];
    for (const { label } of previousDraft.policies) {
      const isRetained = this.draft.policies.some((policy) => policy.label === label);
      if (label && !isRetained)
        assert.match(notice, new RegExp(`${label}|\\d more`), `${label} vanished`);
    }
    if (getSweepVariables(this.draft).length < getSweepVariables(previousDraft).length)
      assert.match(notice, /sweep|\d more/);
  }

  async switchEnvironment(action) {
    const { title: _, ...setup } = toPlainJson(this.draft);
    await this.applyEdit(action);
    this.draftsByKind = { ...this.draftsByKind, [setup.environment.kind]: setup };
  }

  moveInHistory(direction) {
    const [sourceStack, targetStack] =
      direction === "undo" ? [this.past, this.future] : [this.future, this.past];
    const [expectedCheckpoint, currentCheckpoint] = [sourceStack.pop(), this.checkpoint];
    this.lab.moveInHistory(direction);
    if (!expectedCheckpoint) return assert.deepEqual(this.state, currentCheckpoint.state);
    targetStack.push(currentCheckpoint);
    assert.deepEqual(this.state, expectedCheckpoint.state);
    this.draftsByKind = expectedCheckpoint.draftsByKind;
    this.reference = expectedCheckpoint.reference;
    this.enteredCodeByLabel = expectedCheckpoint.enteredCodeByLabel;
  }

  /** Opens a lab in a new tab of the same browser. */
  openTab(snapshot) {
    const lab = new Lab(engine);
    lab.runner.setHidden(true);
    lab.restoreEntry({ snapshot });
    const tabStorage = createMemoryStorage();
    const storages = { ...this.storages, getTabStorage: () => tabStorage };
    return { lab, storages };
  }

  checkEnteredCode() {
    for (const [index, { label, code }] of this.draft.policies.entries()) {
      const savedCode = new PolicyCode(this.lab, index, templates).saved.map((entry) => entry.code);
      // Each environment kind stores its own version of a policy.
      const codeInOtherKinds = Object.entries(this.draftsByKind).flatMap(([kind, { policies }]) =>
        kind === this.draft.environment.kind ? [] : policies.map((policy) => policy.code),
      );
      for (const enteredCode of this.enteredCodeByLabel[label] ?? [])
        assert.ok(
          [code, ...savedCode, ...codeInOtherKinds].includes(enteredCode),
          `${label} lost ${enteredCode}`,
        );
    }
  }

  checkRecent() {
    const records = this.store.listRecent();
    const drafts = records.map(({ text }) => toPlainJson(parseSnapshot(text, () => []).draft));
    for (const expectedDraft of [...this.closedDrafts, toPlainJson(this.draft)])
      assert.ok(
        drafts.some((draft) => isDeepEqual(draft, expectedDraft)),
        JSON.stringify(expectedDraft),
      );
    assert.equal(new Set(records.map(({ fingerprint }) => fingerprint)).size, records.length);
    assert.ok(records.length <= this.closedDrafts.length + 1, "an edit left its old version");
  }

  checkReferences() {
    const { draft, lab } = this;
    for (const { path, values } of getSweepVariables(draft)) {
      const [rootKey, policyIndex, arm] = parsePath(path);
      const ownerName =
        rootKey === "policies" ? draft.policies[policyIndex].label : draft.environment.names[arm];
      assert.equal(ownerName, this.owners.get(values[0]), path);
    }
    const labels = lab.validated.value.experiment.policies.map(({ label }) => label);
    assert.equal(lab.view.value.reference, this.reference ? labels.indexOf(this.reference) : -1);
    assert.equal(lab.runner.runControl.value.suspension, this.suspension);
  }
}

const pickItem = (items, index) => items[index % items.length];
const hasArms = ({ environment }) => /^(bernoulli|gaussian)$/.test(environment.kind);
const hasMeansList = (draft) => hasArms(draft) && Array.isArray(draft.environment.means);

const templates = getTemplates("finite");
const findCustomPolicy = (draft) =>
  hasArms(draft) ? draft.policies.findIndex(({ kind }) => kind === "custom") : -1;

function addSweepVariable(session, path, ownerName) {
  if (!ownerName || getSweepVariables(session.draft).length > 1) return undefined;
  if (getSweepVariables(session.draft).some((variable) => variable.path === path)) return undefined;
  const value = (1 + session.owners.size) / 128;
  session.owners.set(value, ownerName);
  const axis = session.draft.sweep ? "y" : "x";
  return session.applyEdit((lab) =>
    lab.editDraft((draft) =>
      withVariables(draft, (variables, targetAxis) =>
        targetAxis === axis ? [{ path, values: [value] }] : variables,
      ),
    ),
  );
}

/**
 * Selects `otherOption` and then `originalOption` again, and asserts that the draft is unchanged.
 */
async function assertRoundTrip(session, getChoice, originalOption, otherOption) {
  if (originalOption === otherOption) return;
  const previousDraft = toPlainJson(session.draft);
  await session.applyEdit((lab) => lab.selectOption((draft) => getChoice(draft, otherOption)));
  session.checkReferences();
  await session.applyEdit((lab) => lab.selectOption((draft) => getChoice(draft, originalOption)));
  assert.deepEqual(toPlainJson(session.draft), previousDraft);
}

const actions = {
  title: (session, choiceIndex) =>
    session.applyEdit((lab) => lab.setValue(["title"], `Title ${choiceIndex}`)),
  horizon: (session, choiceIndex) =>
    session.applyEdit((lab) =>
      lab.setValue(["horizon"], pickItem([10, 15, "", "many"], choiceIndex)),
    ),
  async mean(session, choiceIndex) {
    if (!hasMeansList(session.draft)) return;
    const [arm, enteredValue] = [
      choiceIndex % session.draft.environment.means.length,
      pickItem([0.1, 0.9, "", 0.3, 7], choiceIndex),
    ];
    await session.applyEdit((lab) => lab.setValue(["environment", "means", arm], enteredValue));
    assert.equal(session.draft.environment.means[arm], enteredValue);
  },
  async addArm(session) {
    if (!hasMeansList(session.draft)) return;
    const armCount = session.draft.environment.means.length;
    await session.applyEdit((lab) =>
      lab.applyStructuralEdit((draft, reconciler) =>
        withName(
          withArm(draft, 0.5, reconciler),
          armCount + 1,
          armCount,
          `arm ${session.nameCount++}`,
        ),
      ),
    );
  },
  removeArm(session, choiceIndex) {
    const armCount = hasMeansList(session.draft) ? session.draft.environment.means.length : 0;
    if (armCount < 2) return undefined;
    return session.applyEdit((lab) =>
      lab.applyStructuralEdit((draft, reconciler) =>
        withoutArm(draft, choiceIndex % armCount, reconciler),
      ),
    );
  },
  addPolicy(session, choiceIndex) {
    if (!hasArms(session.draft)) return undefined;
    const policy = {
      kind: pickItem([...Object.keys(tunableParameters), "custom"], choiceIndex),
      label: `N${session.nameCount++}`,
    };
    return session.applyEdit((lab) =>
      lab.applyStructuralEdit((draft) => withPolicies(draft, [...draft.policies, policy])),
    );
  },
  removePolicy(session, choiceIndex) {
    const { length } = session.draft.policies;
    if (length < 2) return undefined;
    return session.applyEdit((lab) =>
      lab.editDraft((draft) => withoutPolicy(draft, choiceIndex % length)),
    );
  },
  async type(session, choiceIndex) {
    const index = findCustomPolicy(session.draft);
    if (index < 0) return;
    const { label, code } = session.draft.policies[index];
    const enteredCode = `// ${choiceIndex} ${session.nameCount++}`;
    await session.applyEdit((lab) => {
      lab.setTextDebounced(["policies", index, "code"], enteredCode);
      assert.ok(
        session.storages.getTabStorage().getItem("regret-lab:step:tab").includes(enteredCode),
      );
    });
    const retainedCode = (session.enteredCodeByLabel[label] ?? []).filter(
      (earlierCode) => earlierCode !== code,
    );
    session.enteredCodeByLabel = {
      ...session.enteredCodeByLabel,
      [label]: [...retainedCode, enteredCode],
    };
  },
  async switchLanguage(session, choiceIndex) {
    const index = findCustomPolicy(session.draft);
    if (index < 0) return;
    const { code, language = "javascript" } = session.draft.policies[index];
    const selectLanguage = (nextLanguage) =>
      session.applyEdit((lab) =>
        new PolicyCode(lab, index, templates).switchLanguage(nextLanguage),
      );
    await selectLanguage(language === "python" ? "javascript" : "python");
    if (choiceIndex % 2 === 0) return;
    await selectLanguage(language);
    if (code?.startsWith("// ")) assert.equal(session.draft.policies[index].code, code);
  },
  async selectTemplate(session, choiceIndex) {
    const index = findCustomPolicy(session.draft);
    if (index < 0) return;
    const { name } = pickItem(templates, choiceIndex);
    await session.applyEdit((lab) => new PolicyCode(lab, index, templates).selectTemplate(name));
  },
  async restoreCode(session, choiceIndex) {
    const index = findCustomPolicy(session.draft);
    const policyCode = index >= 0 && new PolicyCode(session.lab, index, templates);
    const savedEntry = policyCode && pickItem(policyCode.saved, choiceIndex);
    if (!savedEntry) return;
    await session.applyEdit(() => policyCode.replace(savedEntry));
    assert.equal(session.draft.policies[index].code, savedEntry.code);
  },
  /** Opens a recent experiment in a second tab, optionally renames it, and closes that tab. */
  async visitInOtherTab(session, choiceIndex) {
    const snapshot = await session.store.reopen(
      pickItem(session.store.listRecent(), choiceIndex),
      engine,
    );
    const { lab, storages } = session.openTab(snapshot);
    const autosaver = new Autosaver(lab, new SnapshotStore(storages), "tab", true);
    if (choiceIndex % 3 === 0) lab.setValue(["title"], `Other ${choiceIndex}`);
    session.closedDrafts.push(toPlainJson(lab.draft.value));
    autosaver.stop();
    lab.close();
  },
  /** Closes the tab, and reopens its experiment from the recent list in a new tab. */
  async closeTab(session) {
    const { fingerprint } = serialiseSnapshot(session.lab.current.value);
    const record = session.store.listRecent().find((entry) => entry.fingerprint === fingerprint);
    const { lab, storages } = session.openTab(await session.store.reopen(record, engine));
    const { state } = session;
    session.closedDrafts.push(toPlainJson(session.draft));
    session.close();
    Object.assign(session, { storages, past: [], future: [] });
    session.attach(lab);
    assert.deepEqual(session.state, state);
  },
  varyPolicy(session, choiceIndex) {
    const index = choiceIndex % session.draft.policies.length;
    const { kind, label } = session.draft.policies[index];
    const isOffered = session.draft.environment.kind === "bernoulli" && tunableParameters[kind];
    return (
      isOffered && addSweepVariable(session, `policies[${index}].${tunableParameters[kind]}`, label)
    );
  },
  varyArm(session, choiceIndex) {
    if (!hasMeansList(session.draft)) return undefined;
    const { means, names } = session.draft.environment;
    return addSweepVariable(
      session,
      `environment.means[${choiceIndex % means.length}]`,
      names?.[choiceIndex % means.length],
    );
  },
  reference(session, choiceIndex) {
    const { policies } = session.lab.validated.value.experiment;
    session.reference = pickItem(policies, choiceIndex).label;
    session.lab.updateView({
      reference: session.reference ? choiceIndex % policies.length : -1,
      logX: choiceIndex % 2 === 0,
    });
  },
  async environment(session, choiceIndex) {
    const kind = pickItem(
      ["bernoulli", "gaussian", "riverswim", "bernoulli", "linear", "m-sets"],
      choiceIndex,
    );
    if (kind === session.draft.environment.kind) return;
    const [previousDraft, { title }] = [session.draftsByKind[kind], session.draft];
    await session.switchEnvironment((lab) => switchEnvironment(lab, kind));
    if (previousDraft)
      assert.deepEqual(toPlainJson(session.draft), toPlainJson({ ...previousDraft, title }));
  },
  import(session, choiceIndex) {
    const environment = pickItem(
      [
        { kind: "losses", table: Array(12).fill([0.5, choiceIndex / 1000]) },
        { kind: "bernoulli", means: [0.2, choiceIndex / 1000], names: ["x", "y"] },
      ],
      choiceIndex,
    );
    const wasValid = !session.lab.error.value;
    return session
      .switchEnvironment((lab) =>
        lab.selectOption((draft) => createImportChoice(draft, { ...draft, environment })),
      )
      .then(
        () =>
          wasValid &&
          assert.deepEqual(session.lab.validated.value.experiment.environment, environment),
      );
  },
  meansForm: (session, choiceIndex) =>
    hasArms(session.draft) &&
    assertRoundTrip(
      session,
      createMeansChoice,
      getMeansMode(session.draft.environment),
      pickItem(["one-best", "prior", "random"], choiceIndex),
    ),
  structure: (session, choiceIndex) =>
    hasMeansList(session.draft) &&
    assertRoundTrip(
      session,
      createStructureChoice,
      session.draft.environment.structure?.kind ?? "",
      pickItem(["sparse", "unimodal", "lipschitz"], choiceIndex),
    ),
  undo: (session) => session.moveInHistory("undo"),
  redo: (session) => session.moveInHistory("redo"),
  suspension(session, choiceIndex) {
    session.suspension = pickItem(["paused", "cancelled", undefined], choiceIndex);
    session.lab.runner[pickItem(["pause", "cancel", "resume"], choiceIndex)]();
  },
  async reload(session) {
    const { state } = session;
    session.store.onPageHide();
    // Simulates an abrupt reload: only what is already in storage survives.
    const lab = new Lab(engine);
    lab.runner.setHidden(true);
    lab.restoreEntry({ snapshot: await session.store.load("tab", engine) });
    session.close();
    session.attach(lab);
    assert.deepEqual(session.state, state);
    session.past = [];
    session.future = [];
  },
};

const actionNames = [
  ...Object.keys(actions),
  "environment",
  "varyPolicy",
  "varyArm",
  "undo",
  "type",
  "switchLanguage",
];
const actionArbitrary = fc.tuple(fc.constantFrom(...actionNames), fc.nat(999));

testProperties([
  [
    "no input is lost from the draft, the code tabs or the recent list, and references follow their owners",
    fc.asyncProperty(fc.array(actionArbitrary, { maxLength: 40, size: "max" }), async (steps) => {
      const session = new Session();
      try {
        for (const [actionName, choiceIndex] of steps) {
          await actions[actionName](session, choiceIndex);
          session.checkReferences();
          session.checkEnteredCode();
          session.checkRecent();
        }
      } finally {
        session.close();
      }
    }),
    150,
  ],
]);
