// Helpers that measure the latency from an input event to the frame that shows its effect.
import { makeLink } from "../../web/engine/link/link.ts";
import { waitForState } from "../browser/harness.ts";

/** Installs the timing helpers. Runs in the page before the page's own script. */
function instrumentPage() {
  window.longTasks = [];
  new PerformanceObserver((entryList) => longTasks.push(...entryList.getEntries())).observe({
    type: "longtask",
  });
  // A message posted in an animation frame arrives after its layout and paint.
  window.painted = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(0);
      }),
    );
  window.until = (predicate) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!predicate()) return;
        observer.disconnect();
        resolve();
      });
      observer.observe(document, {
        childList: true,
        subtree: true,
        characterData: true,
        attributes: true,
      });
    });
  window.enter = (input, value) => {
    input.value = value;
    for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  };
}

/**
 * Opens `experiment`, or else the starter experiment. `script` runs before the page's own script.
 */
export async function openLab(site, { experiment, view, script = "" } = {}) {
  const page = await site.newPage();
  await page.addInitScript(`(${instrumentPage})();${script}`);
  await page.goto(experiment ? await makeLink(site.address, experiment, view) : site.address);
  return page;
}

/** Confirms the run if the page prompts, and waits until the state is "done". */
export async function runToCompletion(page) {
  await page.locator('.lab:is([data-state="done"], [data-state="waiting"])').waitFor();
  if (await page.locator('.lab[data-state="waiting"]').count())
    await page.locator(".compare button.primary").click();
  await waitForState(page, "done");
}
