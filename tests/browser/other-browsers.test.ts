// Tests editing, dragging, history and downloads in Firefox and WebKit, with native key and pointer
// events.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { makeLink } from "../../web/engine/link/link.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { waitUntil } from "../wait.ts";
import { createWorkbook } from "../workbook.ts";
import { drivers } from "./drivers.ts";
import { openHostSite } from "./host-site.ts";
import { computeNodeRegrets } from "./pages.ts";

const host = await openHostSite();
after(() => host.close());

const createMeanAxis = (arm) => ({ path: `environment.means[${arm}]`, from: 0, to: 1, steps: 3 });
const toLabelSelector = (label) => `[aria-label="${label}"]`;
const [backspaceKey, enterKey, endKey] = ["\uE003", "\uE007", "\uE010"];

function createUserActions({ send }) {
  const runScript = (browserFunction, ...args) =>
    send("execute/sync", { script: `return (${browserFunction})(...arguments)`, args });
  const performActions = (type, actions) =>
    send("actions", { actions: [{ type, id: type, actions }] });
  const getBoundingBox = (selector) =>
    waitUntil(
      () =>
        runScript((targetSelector) => {
          const element = document.querySelector(targetSelector);
          element?.scrollIntoView({ block: "center" });
          const box = element?.getBoundingClientRect();
          return box?.width > 0 && box.toJSON();
        }, selector),
      selector,
    );
  /**
   * Drags through `fractions` of the element's width: presses at the first, and releases at the
   * last.
   */
  async function dragElement(selector, ...fractions) {
    const { x, y, width, height } = await getBoundingBox(selector);
    const [firstMove, ...laterMoves] = fractions.map((fraction) => ({
      type: "pointerMove",
      x: Math.round(x + fraction * width),
      y: Math.round(y + height / 2),
    }));
    const [pointerDown, pointerUp] = ["pointerDown", "pointerUp"].map((type) => ({
      type,
      button: 0,
    }));
    await performActions("pointer", [firstMove, pointerDown, ...laterMoves, pointerUp]);
  }
  const waitForCondition = (browserFunction, ...args) =>
    waitUntil(() => runScript(browserFunction, ...args), `${browserFunction} ${args}`);
  return {
    run: runScript,
    waitForCondition,
    drag: dragElement,
    focus: (selector) =>
      waitForCondition((targetSelector) => {
        const element = document.querySelector(targetSelector);
        element?.focus();
        return element !== null && element === document.activeElement;
      }, selector),
    click: (selector) => dragElement(selector, 0.5),
    type: (text) =>
      performActions(
        "key",
        [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
      ),
    waitForText: (text) =>
      waitForCondition((expectedText) => document.body.textContent.includes(expectedText), text),
    waitForValue: (label, value) =>
      waitForCondition(
        (selector, expectedValue) => document.querySelector(selector)?.value === expectedValue,
        toLabelSelector(label),
        value,
      ),
  };
}

for (const [browserName, startDriver] of Object.entries(drivers)) {
  test(`${browserName} edits, drags, reloads, goes back and saves`, {
    skip: !startDriver && `${browserName} is not installed`,
  }, async (context) => {
    const driver = await startDriver(createTempDirectory());
    context.after(driver.stop);
    const { send } = driver;
    const user = createUserActions(driver);
    const smallExperiment = { ...starterExperiment, title: "Trial", horizon: 50, runs: 8 };
    await send("url", { url: await makeLink(host.labAddress, smallExperiment) });
    await user.waitForText("Done: 8 runs");

    // A drag is one undo step.
    await user.drag(toLabelSelector("Mean of arm 1 slider"), 0.5, 0.3, 0.1, 0);
    await user.waitForValue("Mean of arm 1", "0");
    await user.click(toLabelSelector("Undo"));
    await user.waitForValue("Mean of arm 1", "0.5");
    await user.click(toLabelSelector("Redo"));

    await user.focus(toLabelSelector("Round"));
    await user.type(`${endKey}${backspaceKey.repeat(2)}2.5e1`);
    await user.waitForText("Round 25 plays");

    await user.click(toLabelSelector("Mean of arm 2"));
    await user.type(`${endKey}${backspaceKey.repeat(3)}x`);
    await user.waitForValue("Mean of arm 2", "x");
    await send("refresh");
    await user.waitForText("Mean of arm 2 must be a number");
    await user.click(toLabelSelector("Mean of arm 2"));
    await user.type(`${endKey}${backspaceKey}0,9`);
    await user.waitForCondition(() => document.querySelector('.lab[data-state="done"]') !== null);
    const environment = { kind: "bernoulli", means: [0, 0.9, 0.6, 0.35] };
    assert.deepEqual(
      await user.run(() =>
        [...document.querySelectorAll(".finals data")].map(({ value }) => +value),
      ),
      await computeNodeRegrets({ ...smallExperiment, environment }),
    );

    // WebKit's test browser would show a save dialog, so there the test intercepts the download
    // link.
    if (!driver.readSavedFile) {
      await user.run(() => {
        HTMLAnchorElement.prototype.click = async function () {
          window[this.download] = await (await fetch(this.href)).text();
        };
      });
    }
    for (const [menuPosition, fileName, contentPattern] of [
      [undefined, "trial.json", /"means": \[0, 0.9, 0.6, 0.35\]/],
      [5, "trial-results.csv", /^UCB,pseudoRegret,50,/m],
      [3, "trial.svg", /over 8 runs/],
      [4, "trial.png", /^.PNG/],
    ]) {
      await user.click(toLabelSelector(menuPosition ? "Table and downloads" : "Save"));
      if (menuPosition) await user.click(`.popover-panel > :nth-child(${menuPosition})`);
      const readDownload = async () =>
        driver.readSavedFile?.(fileName) ?? user.run((key) => window[key], fileName);
      await waitUntil(async () => contentPattern.test(await readDownload()), fileName);
    }

    const sweep = { x: createMeanAxis(0), y: createMeanAxis(1) };
    await user.run(
      (link) => location.assign(link),
      await makeLink(host.labAddress, { ...smallExperiment, sweep }),
    );
    await user.waitForText("Done: 9 points");
    await user.focus(`[aria-label^="Cells of the heat map"]`);
    await user.type(`${endKey}${enterKey}`);
    await user.waitForValue("Mean of arm 2", "1");
    await user.run(() => history.back());
    await user.waitForText("Done: 9 points");
    await user.run(() => history.back());
    await user.waitForValue("Mean of arm 2", "0.9");
    await user.run(() => history.go(2));
    await user.waitForValue("Mean of arm 2", "1");
  });

  test(`${browserName} navigates a menu, retains focus, opens a workbook and lays out an element`, {
    skip: !startDriver && `${browserName} is not installed`,
  }, async (context) => {
    const driver = await startDriver(createTempDirectory());
    context.after(driver.stop);
    const user = createUserActions(driver);
    const link = await makeLink(host.labAddress, { ...starterExperiment, horizon: 50, runs: 8 });
    await driver.send("url", { url: link });
    await user.waitForText("Done: 8 runs");
    await user.waitForText("Add a policy");
    const focusLabel = (label) => user.focus(toLabelSelector(label));
    const countPolicies = () => user.run(() => document.querySelectorAll("fieldset.policy").length);
    await focusLabel("Add a policy");
    await user.type(enterKey);
    await user.waitForCondition(() => document.activeElement.matches("[role=combobox]"));
    await user.type("greedy");
    await user.waitForValue("Search", "greedy");
    assert.equal(await countPolicies(), 3);
    await user.type(enterKey);
    await waitUntil(async () => (await countPolicies()) === 4, "a fourth policy");
    await focusLabel("Remove arm 4");
    await user.type(enterKey);
    await user.waitForCondition(() => document.activeElement.matches(".arms"));

    const rows = [
      ["Variant", "Visitors", "Orders"],
      ["Old", 400, 10],
      ["New", 200, 9],
    ];
    await user.run(
      (bytes) => {
        const files = [new File([new Uint8Array(bytes)], "trial.xlsx")];
        dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { files } }));
      },
      [...createWorkbook({ Results: rows })],
    );
    await user.waitForText("New2000.045");

    const elementHtml = `<regret-lab link="${link}"></regret-lab>`;
    const bodyHtml = `<script src="${host.labAddress}regret-lab.js"></script><div style="width: 500px">
      <div style="display: flex">${elementHtml}</div><table><tr><td>${elementHtml}</td></tr></table></div>`;
    await driver.send("url", { url: host.publishPage(bodyHtml) });
    await user.waitForCondition(
      () =>
        document.querySelectorAll("regret-lab").length === 2 &&
        [...document.querySelectorAll("regret-lab")].every(
          ({ offsetWidth }) => Math.abs(offsetWidth - 495) <= 5,
        ),
    );
  });
}
