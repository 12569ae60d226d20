import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import sirv from "sirv";
import { repositoryRoot } from "../../wasm/process.ts";

/**
 * Starts a course site on its own origin, with no CORS headers. It also serves the lab under
 * /week/1/lab/.
 */
export async function openHostSite() {
  const filesByPath = new Map();
  const serveLab = sirv(join(repositoryRoot, "dist"), { dev: true });
  const server = createServer(async (request, response) => {
    const file = filesByPath.get(request.url);
    if (file) return response.writeHead(200, file.headers).end(file.body);
    if (request.method === "POST") server.emit("report", await text(request));
    if (!request.url.startsWith("/week/1/lab/"))
      return response.writeHead(request.url === "/absent.json" ? 404 : 204).end();
    request.url = request.url.slice("/week/1/lab".length);
    serveLab(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;

  function publishFile(body, headers = {}) {
    const path = `/file-${filesByPath.size}`;
    filesByPath.set(path, { body, headers });
    return origin + path;
  }

  return {
    labAddress: `${origin}/week/1/lab/`,
    put: publishFile,
    /** Publishes a page with `body`, and returns its URL. */
    publishPage: (body, headers) =>
      publishFile(
        `<!doctype html><html lang="en"><title>Course</title><main><h1>Week 1</h1>${body}</main>`,
        {
          "content-type": "text/html; charset=utf-8",
          ...headers,
        },
      ),
    /** Resolves to the body of the next POST request. */
    nextReport: async () =>
      (await once(server, "report", { signal: AbortSignal.timeout(180_000) }))[0],
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
