// Times the import of a 20 MB CSV file of each common shape, in Chromium.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openSite, waitForState } from "../browser/harness.ts";
import { checkTarget } from "./measure.ts";

const fileBytes = 20e6;
const sampleFraction = (decimalCount) => Math.random().toFixed(decimalCount);
const sampleInteger = (upperBound) => Math.floor(Math.random() * upperBound);
const generateTenCells = (getCell) => Array.from({ length: 10 }, (_, index) => getCell(index));

const tableShapes = {
  rewards: [
    generateTenCells((index) => `Arm ${index}`),
    () => generateTenCells(() => sampleFraction(4)),
  ],
  labelled: [
    [...generateTenCells((index) => `x${index}`), "label"],
    () => [...generateTenCells(() => sampleFraction(5)), `Class ${sampleInteger(5)}`],
  ],
  outcomes: [["arm", "reward"], () => [`Banner ${sampleInteger(8)}`, sampleInteger(2)]],
};

function generateCsv([header, generateRow]) {
  const lines = [header.join(",")];
  for (let byteCount = 0; byteCount < fileBytes; byteCount += lines.at(-1).length + 2)
    lines.push(generateRow().join(","));
  return lines.join("\r\n");
}

/** Milliseconds from clicking an element, or entering `value` in it, to the next frame. */
function timeInteraction(locator, value) {
  return locator.evaluate(async (element, text) => {
    const startTimeMs = performance.now();
    if (text) {
      element.value = text;
      element.dispatchEvent(new Event("input", { bubbles: true }));
    } else element.click();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - startTimeMs;
  }, value);
}

export async function benchData(filter = "") {
  const directory = mkdtempSync(join(tmpdir(), "regret-lab-bench-"));
  const site = await openSite();
  for (const [name, shape] of Object.entries(tableShapes).filter(([key]) => key.includes(filter))) {
    const csvPath = join(directory, `${name}.csv`);
    writeFileSync(csvPath, generateCsv(shape));
    const page = await site.newPage();
    await page.goto(site.address);
    await waitForState(page, "done");
    await page.evaluate(() => {
      window.longest = 0;
      new PerformanceObserver((list) => {
        longest = Math.max(longest, ...list.getEntries().map(({ duration }) => duration));
      }).observe({ type: "longtask" });
    });
    const startTimeMs = performance.now();
    await page.locator("header > input[type=file]").setInputFiles(csvPath);
    await page.getByRole("button", { name: "Use this data" }).click();
    await page.getByText("too many to edit here").waitFor();
    checkTarget(`${name}: file to editor`, (performance.now() - startTimeMs) / 1000, " s", {
      max: 3,
    });
    await page.locator(".finals data").first().waitFor();
    await waitForState(page, "done");
    console.log(
      `- ${name}: to the last run, ${((performance.now() - startTimeMs) / 1000).toFixed(1)} s`,
    );
    checkTarget(`${name}: longest main-thread task`, await page.evaluate(() => longest), " ms", {
      max: 250,
    });
    const editMs = await timeInteraction(page.getByLabel("Seed", { exact: true }), "2");
    const undoMs = await timeInteraction(page.getByRole("button", { name: "Undo" }));
    const shareMs = await timeInteraction(page.getByRole("button", { name: "Share" }));
    checkTarget(
      `${name}: slowest of an edit, Undo and Share`,
      Math.max(editMs, undoMs, shareMs),
      " ms",
      {
        max: 250,
      },
    );
    await page.context().close();
  }
  await site.close();
  rmSync(directory, { recursive: true });
}
