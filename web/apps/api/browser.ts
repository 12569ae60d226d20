// Browser entry point of the package.

import { readLink as decodeExperimentLink } from "../../engine/link/link.ts";
import { readOptions } from "../../engine/link/options.ts";
import { builtAddress, parseWebAddress } from "../../engine/link/public-address.ts";
import { readSavedFile } from "../../engine/link/saved-file.ts";
import { readView } from "../../engine/link/view.ts";
import { toDocumentText } from "../../engine/wasm/large-tables.ts";
import { attachFigure } from "../embed/attach.tsx";
import { getSharedEngine } from "../embed/shared-engine.ts";
import { createApiFunctions } from "./functions.ts";
import type { Mounted, MountOptions, Source } from "./types.ts";

export { LinkError } from "../../engine/link/link.ts";
export { DocumentError } from "../../engine/util/errors.ts";
export type * from "./types.ts";

export const { check, run, makeLink, readLink } = createApiFunctions(getSharedEngine);

/** Adds a live figure to `container`. `source` may also be a link. */
export function mount(container: Element, source: Source, options: MountOptions = {}): Mounted {
  const element = container.appendChild(document.createElement("div"));
  const loadContent = async () => {
    const isLink = typeof source === "string" && !source.trimStart().startsWith("{");
    const { document, view } = isLink
      ? await decodeExperimentLink(source)
      : readSavedFile(toDocumentText(source));
    return {
      document,
      view: readView({ ...view, ...options.view }),
      options: readOptions((key) => options[key]),
    };
  };
  const detachFigure = attachFigure(element, loadContent, {
    base: parseWebAddress(options.base ?? "") ?? builtAddress,
  });
  return {
    element,
    unmount() {
      detachFigure();
      element.remove();
    },
  };
}
