// WebDriver for Firefox, through its built-in Marionette, and for WebKit, through WebKitWebDriver.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { findProgram } from "../../wasm/process.ts";
import { waitUntil } from "../wait.ts";
import { launchProgram, miniBrowserPath, otherBrowsers } from "./other-browsers.ts";

async function startMarionette(profileDirectory) {
  const stopBrowser = otherBrowsers.Firefox("--marionette", profileDirectory, {
    "marionette.port": 0,
    "browser.download.folderList": 2,
    "browser.download.dir": profileDirectory,
  });
  const portFilePath = join(profileDirectory, "MarionetteActivePort");
  const portText = await waitUntil(async () => readFileSync(portFilePath, "utf8"), "Firefox");
  const socket = connect(Number(portText), "127.0.0.1");
  // The message format is "<byte length>:<JSON>".
  let pendingBytes = Buffer.alloc(0);
  socket.on("data", (bytes) => {
    pendingBytes = Buffer.concat([pendingBytes, bytes]);
    for (
      let colonIndex = pendingBytes.indexOf(":");
      colonIndex > 0;
      colonIndex = pendingBytes.indexOf(":")
    ) {
      const endIndex = colonIndex + 1 + Number(pendingBytes.subarray(0, colonIndex));
      if (pendingBytes.length < endIndex) return;
      socket.emit("message", JSON.parse(pendingBytes.subarray(colonIndex + 1, endIndex)));
      pendingBytes = pendingBytes.subarray(endIndex);
    }
  });
  await once(socket, "message");
  const commandNames = {
    url: "Navigate",
    "execute/sync": "ExecuteScript",
    actions: "PerformActions",
  };
  let nextMessageId = 0;
  async function sendCommand(command, body = {}) {
    const commandName = commandNames[command] ?? command[0].toUpperCase() + command.slice(1);
    const messageJson = JSON.stringify([0, nextMessageId++, `WebDriver:${commandName}`, body]);
    socket.write(`${Buffer.byteLength(messageJson)}:${messageJson}`);
    const [[, , error, result]] = await once(socket, "message");
    if (error) throw new Error(error.message);
    return result?.value;
  }
  await sendCommand("newSession");
  return {
    send: sendCommand,
    readSavedFile: (fileName) =>
      existsSync(join(profileDirectory, fileName)) &&
      readFileSync(join(profileDirectory, fileName), "utf8"),
    stop() {
      socket.destroy();
      stopBrowser();
    },
  };
}

async function startWebKitDriver(profileDirectory) {
  const portProbeServer = createServer().listen(0, "127.0.0.1");
  await once(portProbeServer, "listening");
  const { port } = portProbeServer.address();
  await once(portProbeServer.close(), "close");
  const screenArgs = ["-a", "-s", "-screen 0 1600x1200x24"];
  const stopDriver = launchProgram(
    "xvfb-run",
    [...screenArgs, "WebKitWebDriver", `--port=${port}`],
    profileDirectory,
  );
  async function postRequest(path, body) {
    const requestUrl = `http://127.0.0.1:${port}/session${path}`;
    const response = await fetch(requestUrl, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message || value.error);
    return value;
  }
  const browserCapabilities = {
    "webkitgtk:browserOptions": { binary: miniBrowserPath, args: ["--automation"] },
  };
  const { sessionId } = await waitUntil(
    () => postRequest("", { capabilities: { alwaysMatch: browserCapabilities } }),
    "WebKit",
  );
  return {
    send: (command, body = {}) => postRequest(`/${sessionId}/${command}`, body),
    stop: stopDriver,
  };
}

/**
 * For each browser, a function that starts its driver with an empty profile directory, or undefined
 * if it is not installed.
 */
export const drivers = {
  Firefox: otherBrowsers.Firefox && startMarionette,
  WebKit: otherBrowsers.WebKit && findProgram("WebKitWebDriver") && startWebKitDriver,
};
