// `npm start`, after the build.
import { join } from "node:path";
import { repositoryRoot } from "../../wasm/process.ts";
import { localPort } from "../engine/link/local-address.ts";
import { serveDirectory } from "./serve.ts";

const siteDirectory = join(repositoryRoot, "dist");
const { address } = await serveDirectory(
  siteDirectory,
  Number(process.env.PORT ?? localPort),
).catch(() => serveDirectory(siteDirectory));
console.log(`\nRegret Lab is running at ${address} (Ctrl+C stops it)`);
