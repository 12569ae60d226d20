// The development server. It sends each build's result to the open pages as a server-sent event.
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { repositoryRoot } from "../../wasm/process.ts";
import { serveDirectory } from "./serve.ts";

export const siteDirectory = "build/dev";
const eventsPath = "/build-events";

/**
 * Script for index.html that reloads the page when `buildId` changes, and shows a failed build's
 * error.
 */
export const reloadScript = `<script>
{
  const banner = document.createElement("pre");
  banner.role = "alert";
  banner.style = "position:fixed;inset:auto 0 0;z-index:9999;margin:0;padding:1em;max-height:50%;overflow:auto;background:#7a0c0c;color:#fff";
  let loadedBuildId;
  new EventSource("${eventsPath}").onmessage = ({ data }) => {
    const { buildId, error } = JSON.parse(data);
    loadedBuildId ??= buildId;
    if (buildId !== loadedBuildId) return location.reload();
    banner.textContent = "The build failed; the terminal has its output.\\n" + error;
    if (error) document.body.append(banner);
  };
}
</script>`;

export interface DevServer {
  address: string;
  reload(): void;
  showError(message: string): void;
}

/** Listens on `port`, or on a free port if that one is in use. */
export async function serveWithReload(port: number): Promise<DevServer> {
  const clients = new Set<ServerResponse>();
  let status = { buildId: 0, error: "" };
  const sendStatus = (client: ServerResponse) =>
    client.write(`data: ${JSON.stringify(status)}\n\n`);

  function handleEvents(request: IncomingMessage, response: ServerResponse): void {
    if (request.url !== eventsPath) return void response.writeHead(404).end();
    clients.add(response.writeHead(200, { "content-type": "text/event-stream" }));
    response.on("close", () => clients.delete(response));
    sendStatus(response);
  }

  function broadcastStatus(newStatus: typeof status): void {
    status = newStatus;
    clients.forEach(sendStatus);
  }

  const listenOnPort = (listenPort: number) =>
    serveDirectory(join(repositoryRoot, siteDirectory), listenPort, handleEvents);
  const { address } = await listenOnPort(port).catch(() => listenOnPort(0));
  return {
    address,
    reload: () => broadcastStatus({ buildId: Date.now(), error: "" }),
    showError: (error) => broadcastStatus({ ...status, error }),
  };
}
