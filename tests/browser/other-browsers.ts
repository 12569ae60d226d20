// Launches Firefox and WebKit. Without WebDriver, they open a page that POSTs its results to the
// test.
import { spawn } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "../../wasm/process.ts";

const firefoxPath = findProgram("firefox-esr") ?? findProgram("firefox");
export const miniBrowserPath = (existsSync("/usr/lib") ? readdirSync("/usr/lib") : [])
  .flatMap((directory) =>
    ["4.1", "4.0"].map((apiVersion) =>
      join("/usr/lib", directory, `webkit2gtk-${apiVersion}`, "MiniBrowser"),
    ),
  )
  .find((path) => existsSync(path));

/** Starts `program`, and returns a function that terminates its process group. */
export function launchProgram(program, args, homeDirectory) {
  const env = {
    ...process.env,
    HOME: homeDirectory,
    XDG_CACHE_HOME: homeDirectory,
    XDG_DATA_HOME: homeDirectory,
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  };
  const childProcess = spawn(program, args, { env, detached: true, stdio: "ignore" });
  return () => process.kill(-childProcess.pid);
}

/**
 * For each browser, a function that opens a URL with an empty profile directory, or undefined if it
 * is not installed.
 */
export const otherBrowsers = {
  Firefox:
    firefoxPath &&
    ((address, profileDirectory, preferences = {}) => {
      // DNS is disabled so that Firefox contacts no external server.
      const preferenceLines = Object.entries({ "network.dns.disabled": true, ...preferences }).map(
        ([key, value]) => `user_pref("${key}", ${JSON.stringify(value)});`,
      );
      writeFileSync(join(profileDirectory, "user.js"), preferenceLines.join("\n"));
      return launchProgram(
        firefoxPath,
        ["--headless", "--no-remote", "--profile", profileDirectory, address],
        profileDirectory,
      );
    }),
  WebKit:
    miniBrowserPath &&
    findProgram("xvfb-run") &&
    ((address, profileDirectory) =>
      launchProgram("xvfb-run", ["-a", miniBrowserPath, address], profileDirectory)),
};
