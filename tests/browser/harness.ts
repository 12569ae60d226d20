// Launches Chromium, and serves the built site on a local port.
import { join } from "node:path";
import { chromium } from "playwright-core";
import { findProgram, repositoryRoot } from "../../wasm/process.ts";
import { serveDirectory } from "../../web/build/serve.ts";

// The headless shell has no browser UI to start for each page, which halves a short test's processor time.
export const chromiumPath =
  process.env.CHROMIUM ??
  ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    .map((programName) => findProgram(programName))
    .find(Boolean);

export async function openSite(siteDirectory = join(repositoryRoot, "dist")) {
  const { server, address } = await serveDirectory(siteDirectory);
  const browser = await chromium.launch({ executablePath: chromiumPath, args: ["--disable-quic"] });
  return {
    address,
    browser,

    /**
     * Opens a page in a new profile. `problems` collects the page's errors, and any request to
     * another site.
     */
    async newPage(options = {}) {
      const context = await browser.newContext({
        viewport: { width: 1440, height: 900 },
        ...options,
      });
      context.setDefaultTimeout(30_000);
      const page = Object.assign(await context.newPage(), { problems: [] });
      page.on("pageerror", (error) => page.problems.push(error.message));
      page.on(
        "console",
        (message) =>
          ["error", "warning"].includes(message.type()) && page.problems.push(message.text()),
      );
      page.on("request", (request) => {
        if (!/^(blob:|data:|file:|http:\/\/(localhost|127\.0\.0\.1)[:/])/.test(request.url()))
          page.problems.push(request.url());
      });
      return page;
    },

    async close() {
      await browser.close();
      server.closeAllConnections();
      server.close();
    },
  };
}

export function waitForState(page, state) {
  return page.locator(`.lab[data-state="${state}"]`).first().waitFor();
}

/** Returns each policy's final regret, at full precision. */
export function readFinalRegrets(page) {
  return page
    .locator(".finals data")
    .evaluateAll((cells) => cells.map((cell) => Number(cell.value)));
}
