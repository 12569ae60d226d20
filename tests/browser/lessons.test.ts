import assert from "node:assert/strict";
import { test } from "node:test";
import { readLink } from "../../web/engine/link/link.ts";
import { formatNumber } from "../../web/ui/format.ts";
import { getFigures, lessons } from "../engine/lessons.ts";
import {
  computeNodeRegrets,
  readExperiment,
  readFinalRegrets,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { site, openLab, openUrl } = await setUpPageTests();
const getButton = (page, name) => page.getByRole("button", { name, exact: true });

test("the lab links to the gallery, and navigating back retains the edits", async () => {
  const page = await openLab();
  await page.getByLabel("Mean of arm 1", { exact: true }).fill("0.55");
  await page.getByRole("link", { name: "Lessons" }).click();
  await getButton(page, "Structure").click();
  assert.equal(await page.locator("h2:focus").innerText(), "Structure");
  await page.getByRole("link", { name: /Why greedy fails/ }).click();
  await getButton(page, "regret").first().press("Enter");
  await page.getByText("How much less a policy earned").waitFor();
  await page.keyboard.press("Escape");
  await page.locator(".definition").waitFor({ state: "detached" });
  await page.getByRole("link", { name: "Lab", exact: true }).click();
  assert.equal((await readExperiment(page)).environment.means[0], 0.55);
});

test("every lesson fits a 320 px viewport, and draws its first figure", async () => {
  const page = await openUrl(`${site.address}#lessons`, { viewport: { width: 320, height: 700 } });
  for (const lesson of lessons) {
    await page.evaluate((slug) => (location.hash = `lesson=${slug}`), lesson.slug);
    await page.getByRole("heading", { name: lesson.title, exact: true, level: 1 }).waitFor();
    assert.equal(await page.locator("figure").count(), getFigures(lesson).length);
    const figure = page.locator("figure").first();
    await figure.scrollIntoViewIfNeeded();
    await figure.locator(".chart svg, .machine, .exercise .cm-content").first().waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, lesson.slug);
  }
});

test("a figure opens in the full lab, and has its own embed snippet", async () => {
  const page = await openUrl(`${site.address}#lesson=greedy`);
  const figure = page.locator("figure").first();
  await waitForState(figure, "done");
  const figureRegrets = await readFinalRegrets(figure);
  await getButton(figure, "Embed").click();
  assert.match(
    await page.getByLabel("Snippet", { exact: true }).inputValue(),
    /charts=compare&amp;controls=environment\+view/,
  );
  await page.keyboard.press("Escape");
  await figure.getByRole("link", { name: "Open in the full lab" }).click();
  await getButton(page, "Share").waitFor();
  await waitForState(page, "done");
  assert.deepEqual(await readFinalRegrets(page), figureRegrets);
});

test("the bandit is played by mouse and keyboard, with the means hidden until the end", async () => {
  const page = await openUrl(`${site.address}#lesson=play`);
  const figure = page.locator("figure").first();
  await figure.getByRole("button", { name: /^Arm 2/ }).click();
  const plays = [2, ...Array.from({ length: 39 }, (_, round) => 1 + (round % 3))];
  for (const arm of plays.slice(1, -1)) await page.keyboard.press(String(arm));
  await figure.getByText("1 round left").waitFor();
  assert.doesNotMatch(await figure.locator(".figure-body").innerText(), /0\.\d/);
  await page.keyboard.press(String(plays.at(-1)));
  await figure.getByText("The means are revealed").waitFor();
  await waitForState(figure, "done");
  const [{ experiment }] = getFigures(lessons.find(({ slug }) => slug === "play"));
  const policies = [{ kind: "scripted", plays }, ...experiment.policies.slice(1)];
  const getSeed = async (gameFigure) => {
    const link = await gameFigure
      .getByRole("link", { name: "Open in the full lab" })
      .getAttribute("href");
    return JSON.parse((await readLink(link)).document).seed;
  };
  const firstGameRegrets = await readFinalRegrets(figure);
  assert.deepEqual(
    firstGameRegrets,
    await computeNodeRegrets({ ...experiment, policies, seed: await getSeed(figure) }),
  );
  assert.doesNotMatch(await figure.locator(".figure-body").innerText(), /Lai|bound/);
  await getButton(figure, "New game").click();
  await figure.getByText("Round 1 of 40").waitFor();
  await figure.getByRole("button", { name: /^Arm 1/ }).click();
  for (const arm of plays.slice(1)) await page.keyboard.press(String(arm));
  await figure.getByText("Your regret in 2 games").waitFor();
  await waitForState(figure, "done");
  const meanRegret = (firstGameRegrets[0] + (await readFinalRegrets(figure))[0]) / 2;
  assert.equal(await figure.locator(".scores b").innerText(), formatNumber(meanRegret));
});

test("wins and losses can be edited", async () => {
  const page = await openUrl(`${site.address}#lesson=probability-matching`);
  await page.locator("figure").first().scrollIntoViewIfNeeded();
  await page.getByRole("img", { name: /Arm 1 is the best with probability 79\.3%/ }).waitFor();
  await page.getByLabel("Wins of Arm 2", { exact: true }).fill("7");
  await getButton(page, "Wins of Arm 2: one more").click();
  await page.getByRole("img", { name: /Arm 1 is the best with probability 50\.0%/ }).waitFor();
});

test("presentation mode increases the line width", async () => {
  const page = await openLab();
  const seriesLine = page.locator('.compare [data-part="line"][stroke="var(--series-0)"]');
  const initialStrokeWidth = Number(await seriesLine.getAttribute("stroke-width"));
  await getButton(page, "Present").click();
  await page.locator(".presenting").waitFor();
  assert.ok(Number(await seriesLine.getAttribute("stroke-width")) > 1.4 * initialStrokeWidth);
  await page.keyboard.press("Escape");
  await getButton(page, "Present").waitFor();
});
