// Tests that user content is never lost: code, images, figures, and data stored by an earlier
// release.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { makeLink } from "../../web/engine/link/link.ts";
import { readData } from "../engine/support.ts";
import { waitUntil } from "../wait.ts";
import { openHostSite } from "./host-site.ts";
import { readExperiment, setUpPageTests, typeIntoField } from "./pages.ts";

const { site, openLab, openUrl } = await setUpPageTests();
const host = await openHostSite();
after(() => host.close());

const smallExperiment = {
  title: "Small",
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: [{ kind: "ucb1" }],
  horizon: 20,
  runs: 2,
};
const getButton = (scope, name) => scope.getByRole("button", { name, exact: true });
const getField = (scope, name) => scope.getByLabel(name, { exact: true });
const getMarkdown = (page) => getField(page, "The lesson's Markdown");

async function startLesson(page) {
  await page.goto(`${site.address}#lessons`);
  await getButton(page, "Write a lesson").click();
  await getMarkdown(page).waitFor();
}

test("custom code persists across a language switch, two templates and a reload", async () => {
  const page = await openLab({ ...smallExperiment, policies: [{ kind: "custom" }] });
  const editor = page.getByRole("textbox", { name: "Code of policy 1" });
  const templateMenu = page.getByLabel("Template for policy 1");
  const waitForComment = (state) => editor.getByText("# mine").waitFor({ state });
  await getButton(page, "Python").click();
  await editor.getByText("import random").click();
  await page.keyboard.press("End");
  await page.keyboard.type(" # mine");
  await getButton(page, "JavaScript").click();
  await waitForComment("detached");
  await page.reload();
  await getButton(page, "Python").click();
  await waitForComment("visible");

  await templateMenu.selectOption({ index: 2 });
  await templateMenu.selectOption({ index: 3 });
  await waitForComment("detached");
  await page.reload();
  await templateMenu.selectOption("Random play");
  await waitForComment("visible");
  await templateMenu.selectOption("Random play");
  await waitForComment("detached");
  await templateMenu.selectOption({ label: 'Python, from "Random play", 12 lines' });
  await waitForComment("visible");
});

test("pasted 4 MB images with the same name are all stored, and are deleted with their last reference", async () => {
  const page = await openUrl("about:blank");
  await startLesson(page);
  const waitForWidths = (expectedWidths) =>
    page.waitForFunction(
      (widths) =>
        [...document.querySelectorAll(".lesson img")].map((image) => image.naturalWidth).join() ===
        widths,
      expectedWidths,
    );
  const waitForImageCount = (expectedCount) =>
    waitUntil(
      () =>
        page.evaluate(async (imageCount) => {
          const openRequest = indexedDB.open("regret-lab-images");
          await new Promise((resolve) => openRequest.addEventListener("success", resolve));
          const countRequest = openRequest.result.transaction("parts").objectStore("parts").count();
          await new Promise((resolve) => countRequest.addEventListener("success", resolve));
          return countRequest.result === imageCount;
        }, expectedCount),
      `${expectedCount} stored images`,
    );
  for (const [width, expectedWidths] of [
    [10, "10"],
    [20, "10,20"],
  ]) {
    await getMarkdown(page).evaluate(async (textArea, sidePx) => {
      const canvas = new OffscreenCanvas(sidePx, sidePx);
      canvas.getContext("2d");
      const clipboardData = new DataTransfer();
      clipboardData.items.add(
        new File([await canvas.convertToBlob(), new Uint8Array(4e6)], "image.png"),
      );
      textArea.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      );
    }, width);
    await waitForWidths(expectedWidths);
  }
  await waitForImageCount(2);
  await page.reload();
  await waitForWidths("10,20");
  const markdownText = await getMarkdown(page).inputValue();
  await getMarkdown(page).fill(markdownText.replace("![Describe the image](<image.png>)", ""));
  await waitForImageCount(1);
  await page.keyboard.press("Control+z");
  await waitForImageCount(2);
  await waitForWidths("10,20");
});

test("a lesson imports another tab's experiment, and a preview's changes can be written to its Markdown", async () => {
  const labPage = await openLab(smallExperiment);
  await typeIntoField(getField(labPage, "Title"), "Other tab");
  const page = await labPage.context().newPage();
  await startLesson(page);
  await getButton(page, "The lab's experiment").click();
  await typeIntoField(
    getField(page.locator("figure").filter({ hasText: "Other tab" }), "Mean of arm 1"),
    "0.31",
  );
  await getButton(page, "Update the Markdown").click();
  await getButton(page, "Update the Markdown").waitFor({ state: "detached" });
  assert.match(await getMarkdown(page).inputValue(), /"means": \[0.31, 0.4\]/);

  await labPage.goto(await makeLink(site.address, { ...smallExperiment, title: "Later" }));
  await labPage.waitForFunction(() => Object.values(localStorage).join().includes("Later"));
  await page.reload();
  await getButton(page, "The lab's experiment").click();
  const recentButtons = page.locator(".recent button");
  assert.match((await recentButtons.allInnerTexts()).join(), /^Later.*,Other tab/s);
  await recentButtons.first().click();
  await page.locator("figure").filter({ hasText: "Later" }).waitFor();
});

test("copies of an element or an iframe store their edits independently", async () => {
  const link = await makeLink(host.labAddress, smallExperiment);
  const elementHtml = `<regret-lab link="${link}" controls="environment"></regret-lab>`;
  const iframeHtml = `<iframe width="900" height="600" src="${link.replace("#", "#charts=compare&controls=environment&")}"></iframe>`;
  const scriptTag = `<script src="${host.labAddress}regret-lab.js"></script>`;
  const page = await openUrl(
    host.publishPage(scriptTag + elementHtml.repeat(2) + iframeHtml.repeat(2)),
    {
      viewport: { width: 1000, height: 3000 },
    },
  );
  const meanFields = [0, 1]
    .flatMap((index) => [
      page.locator("regret-lab").nth(index),
      page.locator("iframe").nth(index).contentFrame(),
    ])
    .map((scope) => getField(scope, "Mean of arm 1"));
  const expectedValues = ["0.1", "0.5", "0.5", "0.2"];
  for (const index of [0, 3]) await typeIntoField(meanFields[index], expectedValues[index]);
  await page.reload();
  assert.deepEqual(
    await Promise.all(meanFields.map((field) => field.inputValue())),
    expectedValues,
  );
});

test("Back restores the gallery's search query", async () => {
  const page = await openUrl(`${site.address}#lessons`);
  await typeIntoField(getField(page, "Search the lessons"), "greedy");
  await page.locator(".gallery .card").first().click();
  await getButton(page, "Present").waitFor();
  await page.goBack();
  assert.equal(await getField(page, "Search the lessons").inputValue(), "greedy");
});

// The fixture is a dump of the released page's browser storage. It must never be edited.
test("storage format 1 opens intact", async () => {
  const fixture = readData("released-storage/format-1.json");
  const page = await openUrl(`${site.address}#lessons`);
  await page.evaluate(async ({ local, session, database: { name, version, stores } }) => {
    Object.assign(localStorage, local);
    Object.assign(sessionStorage, session);
    const openRequest = indexedDB.open(name, version);
    openRequest.onupgradeneeded = () => {
      for (const [storeName, records] of Object.entries(stores)) {
        const store = openRequest.result.createObjectStore(storeName);
        for (const [key, value] of Object.entries(records)) store.put(value, key);
      }
    };
    await new Promise((resolve) => (openRequest.onsuccess = resolve));
  }, fixture);

  await page.reload();
  await page.goto(site.address + fixture.draftHash);
  for (let loadCount = 0; loadCount < 2; loadCount++) {
    await page.getByAltText("Describe the image").evaluate((image) => image.decode());
    assert.equal(await getField(page, "Mean of arm 1").inputValue(), "0.31");
    await page.getByRole("button", { name: "Edit" }).click();
    await getMarkdown(page).pressSequentially(" ");
    await page.goBack();
    await page.reload();
  }

  await page.evaluate((entry) => history.replaceState(entry, "", "#"), fixture.labEntry);
  await page.reload();
  await page.getByRole("textbox", { name: "Code of policy 1" }).getByText("// mine").waitFor();
  assert.equal(await getField(page, "Runs").inputValue(), "many");

  await getButton(page, "Recent experiments").click();
  await page.locator(".recent").waitFor();
  assert.deepEqual((await page.locator(".recent b").allInnerTexts()).sort(), [
    "Cell",
    "Code",
    "Figure",
    "Opened twice",
    "Sweep",
    "Table",
  ]);
  await page
    .locator(".recent")
    .getByRole("button", { name: /^Table/ })
    .click();
  await page.locator("dialog").waitFor({ state: "detached" });
  const { table } = (await readExperiment(page)).environment;
  assert.deepEqual([table.length, table.at(-1)], [1400, [2, 1 / 1402]]);
  await getButton(page, "Recent experiments").click();
  await page.locator(".recent").getByRole("button", { name: /^Cell/ }).click();
  await getButton(page, "Back to the sweep").click();
  await page.getByText("Done: 4 points").first().waitFor();
});
