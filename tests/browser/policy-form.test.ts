import assert from "node:assert/strict";
import { test } from "node:test";
import { waitUntil } from "../wait.ts";
import { readFinalRegrets, selectMenuOption, setUpPageTests, waitForState } from "./pages.ts";

const { openLab } = await setUpPageTests();

test("editing a policy reruns only that policy, unless it is the reference", async () => {
  const policies = [{ kind: "thompson" }, { kind: "ucb1" }, { kind: "greedy" }];
  const experiment = { environment: { kind: "bernoulli", means: [0.5, 0.4] }, policies, runs: 20 };
  async function getKindsRunAfterEdit(referenceIndex) {
    const page = await openLab(experiment, { view: { reference: referenceIndex } });
    await page.evaluate(`{
      window.kinds = new Set();
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (request) {
        const text = JSON.stringify(request);
        if (text.includes("advance"))
          for (const [kind] of text.matchAll(/thompson|ucb1|greedy/g)) kinds.add(kind);
        post.call(this, request);
      };
    }`);
    const initialRegrets = await readFinalRegrets(page);
    await page.getByRole("button", { name: "Tune UCB1" }).click();
    await page.getByRole("group", { name: "UCB1" }).locator(".field input[type=text]").fill("0.1");
    await waitUntil(async () => String(await readFinalRegrets(page)) !== String(initialRegrets));
    await waitForState(page, "done");
    return page.evaluate("[...kinds].sort()");
  }
  assert.deepEqual(await getKindsRunAfterEdit(-1), ["ucb1"]);
  assert.deepEqual(await getKindsRunAfterEdit(1), ["greedy", "thompson", "ucb1"]);
});

test("the menus have headings, and the footnote explains only the visible symbols", async () => {
  const environment = { kind: "bernoulli", means: [0.5, 0.4] };
  const page = await openLab({ environment, policies: [{ kind: "exp3" }], runs: 2 });
  for (const [menuLabel, heading, entryLabel] of [
    ["Environment kind", "Episodic MDPs", "DeepSea"],
    ["Add a policy", "For adversaries", "Exp3"],
  ]) {
    await page.getByRole("button", { name: menuLabel }).click();
    await page
      .getByRole("group", { name: heading })
      .getByText(entryLabel, { exact: true })
      .waitFor();
    await page.keyboard.press("Escape");
  }
  const footnote = page.locator(".editor .footnote");
  assert.match(await footnote.innerText(), /estimated total loss/);
  assert.doesNotMatch(await footnote.innerText(), /pulls|highest/);
  await selectMenuOption(page, "Add a policy", "ucb1");
  await footnote.getByText("pulls of an arm so far").waitFor();
  assert.match(await footnote.innerText(), /the highest is played/);
});
