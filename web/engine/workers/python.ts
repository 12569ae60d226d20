// dist/python.js: the source and data that a worker needs to run Python. Most of the data is in the
// lazy modules python-data-N.js.
import { dataParts, manifest } from "#generated/python-manifest.ts";
import type { PythonDistribution } from "../interpreter/pyodide.ts";
import { pythonDownload } from "../interpreter/python-download.ts";
import { fromBase64 } from "../util/bytes.ts";

export { default as source } from "#generated/python-worker.ts";

async function downloadData(): Promise<ArrayBuffer> {
  let loadedCount = 0;
  const settledImports = await Promise.allSettled(
    dataParts.map(async (importSegment) => {
      const bytes = fromBase64((await importSegment()).base64);
      pythonDownload.setFraction(++loadedCount / dataParts.length);
      return bytes;
    }),
  );
  const segments = settledImports.flatMap((result) =>
    result.status === "fulfilled" ? [result.value] : [],
  );
  if (segments.length < dataParts.length) {
    throw new Error(
      "Python could not be loaded; check the connection, or reload the page. A self-contained page has Python only if it was saved with Python code or an exercise",
    );
  }
  const compressedStream = new ReadableStream({
    start(controller) {
      for (const segment of segments) controller.enqueue(segment);
      controller.close();
    },
  });
  return new Response(
    compressedStream.pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();
}

async function loadDistribution(): Promise<PythonDistribution> {
  const data = await downloadData();
  const { layout, addresses, moduleSize, segments } = manifest;
  const module = await WebAssembly.compile(new Uint8Array(data, 0, moduleSize));
  // Each worker gets a copy of this buffer.
  const buffer = data.slice(moduleSize);
  let offset = 0;
  const base = segments.map(({ address, size }) => {
    offset += size;
    return { address, bytes: new Uint8Array(buffer, offset - size, size) };
  });
  const library = new Uint8Array(buffer, offset);
  return { module, library, layout, addresses, snapshot: { base, changes: [] } };
}

let distributionPromise: Promise<PythonDistribution> | undefined;

/**
 * Loads the input of the runtime in `source`. All engines share one copy, and a call after a
 * failure retries.
 */
export function loadPython(): Promise<PythonDistribution> {
  if (distributionPromise) return distributionPromise;
  pythonDownload.setFraction(0);
  distributionPromise = loadDistribution().finally(() => pythonDownload.setFraction(undefined));
  distributionPromise.catch(() => (distributionPromise = undefined));
  return distributionPromise;
}
