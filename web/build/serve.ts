import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

/** Serves `directory` on the loopback interface only. Port 0 selects any free port. */
export async function serveDirectory(
  directory: string,
  port = 0,
  onNoMatch?: RequestListener,
): Promise<{ server: Server; address: string }> {
  const server = createServer(sirv(directory, { dev: true, onNoMatch })).listen(port, "127.0.0.1");
  await once(server, "listening");
  return { server, address: `http://localhost:${(server.address() as AddressInfo).port}/` };
}
