// Shared helpers for the Chromium tests.

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import axe from "axe-core";
import jsQR from "jsqr";
import { makeLink, readLink } from "../../web/engine/link/link.ts";
import { getFinalEstimate, runExperiment } from "../engine/support.ts";
import { openSite, waitForState } from "./harness.ts";

export { readFinalRegrets, waitForState } from "./harness.ts";

/**
 * Starts the site and registers hooks that, after each test, close its pages and assert that they
 * had no errors.
 */
export async function setUpPageTests() {
  const site = await openSite();
  const openPages = [];
  after(() => site.close());
  afterEach(async () => {
    const problems = openPages.flatMap((page) => page.problems);
    for (const page of openPages.splice(0)) await page.context().close();
    assert.deepEqual(problems, []);
  });

  async function openUrl(address, options) {
    const page = await site.newPage(options);
    openPages.push(page);
    await page.goto(address);
    return page;
  }

  async function openLab(experiment, { view, state = "done", ...options } = {}) {
    const page = await openUrl(
      experiment ? await makeLink(site.address, experiment, view) : site.address,
      options,
    );
    await waitForState(page, state);
    await page.locator(".editor, .failure").first().waitFor();
    return page;
  }

  return { site, openUrl, openLab };
}

/**
 * Returns the experiment in the page's URL, after the run has finished and the URL has been
 * updated.
 */
export async function readExperiment(page) {
  await waitForState(page, "done");
  await page.getByRole("button", { name: "Share" }).click();
  await page.waitForFunction(
    () => document.querySelector("dialog input")?.value === location.href && location.hash,
  );
  const address = await page.evaluate(() => location.href);
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  return JSON.parse((await readLink(address)).document);
}

export async function computeNodeRegrets(experiment) {
  return (await runExperiment(experiment)).policies.map((policy) => getFinalEstimate(policy).mean);
}

/**
 * Replaces a field's text one key at a time. fill() sends a single event, so it does not exercise
 * reformatting between keystrokes.
 */
export async function typeIntoField(field, text) {
  await field.selectText();
  await field.pressSequentially(text);
}

/** Clicks the item `name` in the menu of the first chart in `scope`. */
export async function clickChartMenuItem(scope, name) {
  await scope.getByRole("button", { name: "Table and downloads" }).first().click();
  await scope.locator(".popover-panel").getByRole("button", { name }).click();
}

/**
 * Selects `value` in the menu labelled `label`, or in the dialog that the button of that name
 * opens.
 */
export async function selectMenuOption(scope, label, value) {
  const labelSelector = `[aria-label="${label}"]`;
  if (!/^(Add a policy|Environment kind)$/.test(label))
    return scope.locator(`select${labelSelector}`).selectOption(value);
  await scope.getByRole("button", { name: label }).click();
  await scope.locator(`[role=option][data-kind="${value}"]`).click();
  await scope.locator("dialog .kinds").waitFor({ state: "detached" });
}

/** Asserts that the page passes every default axe-core rule, including best practices. */
export async function assertAccessible(page, description) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const violationTexts = violations.map(
    ({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join("; ")}`,
  );
  assert.deepEqual(violationTexts, [], description);
}

/** Returns the text of the page's QR code, decoded from its pixels. */
export async function readQrCode(page) {
  const alphaText = await page.locator("svg.qr").evaluate((svg) => {
    const sidePx = 3 * svg.viewBox.baseVal.width;
    const context = new OffscreenCanvas(sidePx, sidePx).getContext("2d");
    context.scale(3, 3);
    context.fill(new Path2D(svg.firstChild.getAttribute("d")));
    return context
      .getImageData(0, 0, sidePx, sidePx)
      .data.filter((_, index) => index % 4 === 3)
      .join();
  });
  const alphas = alphaText.split(",");
  const sidePx = Math.sqrt(alphas.length);
  const { data } = jsQR(
    Uint8ClampedArray.from(alphas.flatMap((alpha) => [255 - alpha, 255 - alpha, 255 - alpha, 255])),
    sidePx,
    sidePx,
  );
  return data;
}
