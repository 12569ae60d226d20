import assert from "node:assert/strict";
import { after, test } from "node:test";
import { makeLink } from "../../web/engine/link/link.ts";
import { exerciseOptions } from "../../web/engine/link/options.ts";
import { createExerciseSnippet, createFigureUrl } from "../../web/panels/share/markup.ts";
import { createThreeArmExperiment } from "../engine/custom-code.ts";
import { openHostSite } from "./host-site.ts";
import { setUpPageTests } from "./pages.ts";

const { site, openUrl } = await setUpPageTests();
const host = await openHostSite();
after(() => host.close());

const createAssignment = (atMost, overrides = {}) => ({
  title: "Homework",
  checks: [{ name: "Best", experiment: createThreeArmExperiment([]), claims: [{ atMost }] }],
  ...overrides,
});
const createExerciseUrl = async (assignment) =>
  createFigureUrl(await makeLink(site.address, assignment), exerciseOptions);
const getEditor = (scope) => scope.locator(".cm-content");

async function typeCode(page, code, scope = page) {
  await getEditor(scope).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(code);
  await getEditor(scope).getByText(code).waitFor();
}

async function openAssignment(page, assignment) {
  await page.goto("about:blank");
  await page.goto(await createExerciseUrl(assignment));
  return getEditor(page).innerText();
}

test("assignments with the same title store separate code, and offer to copy each other's", async () => {
  const page = await openUrl(await createExerciseUrl(createAssignment(1)));
  await typeCode(page, "first = 1");
  assert.equal(await page.title(), "Homework · Regret Lab");
  assert.match(await openAssignment(page, createAssignment(2)), /class Policy/);
  await page.getByRole("button", { name: "Copy it here" }).click();
  await getEditor(page).getByText("first = 1").waitFor();
  await typeCode(page, "second = 2");
  assert.equal(await openAssignment(page, createAssignment(1)), "first = 1");
  assert.equal(await openAssignment(page, createAssignment(2)), "second = 2");
  assert.equal(await page.getByRole("button", { name: "Copy it here" }).count(), 0);
});

test("an assignment with an id retains its code after any edit", async () => {
  const page = await openUrl(await createExerciseUrl(createAssignment(1, { id: "week-3" })));
  await typeCode(page, "kept = 1");
  const editedAssignment = createAssignment(2, { id: "week-3", title: "Renamed" });
  assert.equal(await openAssignment(page, editedAssignment), "kept = 1");
});

test("code that storage format 1 keyed by title still opens", async () => {
  const page = await openUrl(await createExerciseUrl(createAssignment(1)));
  await page.evaluate(() => {
    const codeByHash = { "rhn1lm-44nm9v": "titled = 1", "14jwgxt-1s3krra": "untitled = 1" };
    for (const [hash, python] of Object.entries(codeByHash))
      localStorage[`regret-lab:exercise:${hash}`] = JSON.stringify({ language: "python", python });
  });
  assert.equal(await openAssignment(page, createAssignment(1)), "titled = 1");
  await typeCode(page, "edited = 1");
  assert.equal(await openAssignment(page, createAssignment(2)), "titled = 1");
  const experiment = {
    environment: { kind: "beta", means: [0.5, 0.4] },
    policies: [{ kind: "ucb1" }],
  };
  const claims = [{ sameAs: "UCB1" }, { atMost: 9 }, { lower: "Submission", higher: "UCB1" }];
  const untitledAssignment = { checks: [{ name: "A", experiment, claims }] };
  assert.equal(await openAssignment(page, untitledAssignment), "untitled = 1");
});

test("the default iframe retains code across a reload under a cross-origin host", async (context) => {
  // Playwright disables partitioned storage, so the origins differ only in their ports.
  const labHost = await openHostSite();
  context.after(() => labHost.close());
  const link = await makeLink(labHost.labAddress, createAssignment(1));
  const page = await openUrl(host.publishPage(createExerciseSnippet(link, "Homework")));
  const frame = page.frameLocator("iframe");
  await typeCode(page, "kept = 1", frame);
  await page.reload();
  assert.equal(await getEditor(frame).innerText(), "kept = 1");
});

test("the default iframe stays sandboxed under a host of the lab's own origin", async () => {
  const link = await makeLink(host.labAddress, createAssignment(1));
  const page = await openUrl(host.publishPage(createExerciseSnippet(link, "Homework")));
  const frame = page.frameLocator("iframe");
  await frame.getByText("This frame has no storage.").waitFor();
  assert.equal(await getEditor(frame).evaluate(() => window.origin), "null");
  // Chromium warns about the first load, which the frame then replaces.
  assert.match(page.problems.shift(), /both allow-scripts and allow-same-origin/);
});

test("the exercise share dialog's warning refers only to options that the dialog has", async () => {
  const page = await openUrl(await createExerciseUrl(createAssignment(1)));
  await page.getByRole("button", { name: "Share this exercise" }).click();
  const warningText = await page.getByText("Students cannot open its links.").innerText();
  assert.match(warningText, /where the lab is published\.$/);
});

test("an invalid claim is reported as an assignment error, with its field path", async () => {
  const page = await openUrl(await createExerciseUrl(createAssignment("low")));
  assert.match(
    await page.getByRole("alert").innerText(),
    /^This assignment cannot be opened\. checks\[0\]\.claims\[0\]\.atMost must be a number/,
  );
});
