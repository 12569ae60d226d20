// Measures a course page with twenty figures, as elements and as iframes.
import { readFileSync } from "node:fs";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { makeLink } from "../../web/engine/link/link.ts";
import { defaultOptions } from "../../web/engine/link/options.ts";
import { createElementSnippet, createIframeSnippet } from "../../web/panels/share/markup.ts";
import { openSite, waitForState } from "../browser/harness.ts";
import { openHostSite } from "../browser/host-site.ts";
import { checkTarget, median } from "./measure.ts";

const curveSelector = '.compare [data-part="area"] path';
const figureCount = 20;

/** The memory of the page's renderer processes, counting shared pages once. Linux only. */
async function measureRendererMegabytes(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send(
    "SystemInfo.getProcessInfo",
  );
  const readKilobytes = ({ id }) =>
    Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, "utf8"))[1]);
  return (
    processInfo
      .filter(({ type }) => type === "renderer")
      .reduce((sum, renderer) => sum + readKilobytes(renderer), 0) / 1000
  );
}

const embedMethods = {
  elements: {
    markup: (links) =>
      links
        .map((link, index) =>
          createElementSnippet(link, defaultOptions)
            .split("\n")
            .slice(index > 0 ? 1 : 0)
            .join(""),
        )
        .join(""),
    tag: "regret-lab",
    max: 300,
    inside: (element) => element,
  },
  iframes: {
    markup: (links) =>
      links.map((link) => createIframeSnippet(link, defaultOptions, "Figure", 680)).join(""),
    tag: "iframe",
    max: 400,
    inside: (element) => element.contentFrame(),
  },
};

export async function benchEmbeds() {
  const host = await openHostSite();
  for (const [
    name,
    { markup: createMarkup, tag, max: maxMegabytes, inside: getContent },
  ] of Object.entries(embedMethods)) {
    const site = await openSite();
    const links = await Promise.all(
      Array.from({ length: figureCount }, (_, seed) =>
        makeLink(site.address, { ...starterExperiment, seed }),
      ),
    );
    const url = host.publishPage(createMarkup(links));
    const durationsMs = [];
    let page = null;
    for (let trialIndex = 0; trialIndex < 3; trialIndex++) {
      await page?.context().close();
      page = await site.newPage();
      const startTimeMs = performance.now();
      await page.goto(url, { waitUntil: "commit" });
      // The first two figures are in the viewport.
      for (const index of [0, 1]) {
        const curves = getContent(page.locator(tag).nth(index)).locator(curveSelector);
        while ((await curves.count()) === 0) await page.waitForTimeout(25);
      }
      durationsMs.push(performance.now() - startTimeMs);
    }
    checkTarget(
      `Twenty ${name}: the visible ones drawn (median of 3)`,
      median(durationsMs),
      " ms",
      {
        max: 1000,
      },
    );
    checkTarget(
      `Twenty ${name}: memory after the first draw`,
      await measureRendererMegabytes(site.browser),
      " MB",
      {
        max: 300,
      },
    );
    for (let index = 0; index < figureCount; index++) {
      await page.locator(tag).nth(index).scrollIntoViewIfNeeded();
      await waitForState(getContent(page.locator(tag).nth(index)), "done");
    }
    checkTarget(
      `Twenty ${name}: memory after all have run`,
      await measureRendererMegabytes(site.browser),
      " MB",
      { max: maxMegabytes },
    );
    await site.close();
  }
  host.close();
}
