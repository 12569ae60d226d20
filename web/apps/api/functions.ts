// API functions that are the same in a browser and in Node.

import type { Engine } from "../../engine/engine.ts";
import * as links from "../../engine/link/link.ts";
import { defaultAddress } from "../../engine/link/public-address.ts";
import { readSavedFile } from "../../engine/link/saved-file.ts";
import { toDocumentText } from "../../engine/wasm/large-tables.ts";
import type { FullExperiment, LinkOptions, Report, RunOptions, Source, View } from "./types.ts";

export interface ApiFunctions {
  /** Returns the document with its defaults filled in. Rejects with a DocumentError. */
  check(experiment: Source): Promise<FullExperiment>;
  /** Runs the experiment on the workers. On abort, rejects with the signal's reason. */
  run(experiment: Source, options?: RunOptions): Promise<Report>;
  makeLink(experiment: Source, options?: LinkOptions): Promise<string>;
  /** Rejects with a LinkError or a DocumentError. */
  readLink(link: string): Promise<{ experiment: FullExperiment; view: View }>;
}

export function createApiFunctions(
  getEngine: () => Promise<Pick<Engine, "checkAsync" | "run">>,
): ApiFunctions {
  const checkExperiment = async (experiment: Source) =>
    (await (await getEngine()).checkAsync(toDocumentText(experiment))).experiment;
  return {
    check: checkExperiment,
    async run(experiment, options) {
      const engine = await getEngine();
      return engine.run(await engine.checkAsync(toDocumentText(experiment)), options);
    },
    async makeLink(experiment, { base = defaultAddress, view } = {}) {
      const savedFile = readSavedFile(toDocumentText(experiment));
      return links.makeLink(
        base,
        await checkExperiment(savedFile.document),
        view ?? savedFile.view,
      );
    },
    async readLink(link) {
      const { document, view } = await links.readLink(link);
      return { experiment: await checkExperiment(document), view };
    },
  };
}
