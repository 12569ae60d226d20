import { checkFileSize, decodeFile } from "../../engine/experiment/document-file.ts";
import { readLink } from "../../engine/link/link.ts";
import { optionKeys, readOptions } from "../../engine/link/options.ts";
import { parseWebAddress } from "../../engine/link/public-address.ts";
import { readSavedFile } from "../../engine/link/saved-file.ts";
import { attachFigure } from "./attach.tsx";
import type { FigureContent } from "./figure.ts";

async function fetchDocument(src: string): Promise<string> {
  const response = await fetch(src).catch(() => undefined);
  if (!response?.ok)
    throw new Error(`${src} could not be loaded${response ? ` (status ${response.status})` : ""}.`);
  const blob = await response.blob();
  checkFileSize(blob.size);
  return decodeFile(await blob.arrayBuffer());
}

const pendingReads = new Map<string, Promise<Pick<FigureContent, "document" | "view">>>();

/**
 * Deduplicates concurrent reads of `sourceKey`, so that copies of one element open in document
 * order and each restores its own changes.
 */
function deduplicateRead(
  sourceKey: string,
  readContent: () => Promise<Pick<FigureContent, "document" | "view">>,
) {
  const pendingRead =
    pendingReads.get(sourceKey) ?? readContent().finally(() => pendingReads.delete(sourceKey));
  pendingReads.set(sourceKey, pendingRead);
  return pendingRead;
}

async function readElementContent(element: HTMLElement): Promise<FigureContent> {
  const options = readOptions((key) => element.getAttribute(key));
  const link = element.getAttribute("link");
  if (link !== null)
    return { ...(await deduplicateRead(`link ${link}`, () => readLink(link))), options };
  const src = element.getAttribute("src");
  if (src !== null)
    return {
      ...(await deduplicateRead(`src ${src}`, () => fetchDocument(src).then(readSavedFile))),
      options,
    };
  // The parser connects an element before it has read its children.
  if (document.readyState === "loading") {
    await new Promise((resolve) =>
      document.addEventListener("DOMContentLoaded", resolve, { once: true }),
    );
  }
  const text = (element.querySelector("script") ?? element).textContent?.trim();
  if (!text)
    throw new Error('Give <regret-lab> a "link", a "src" or a JSON document as its content.');
  return { ...readSavedFile(text), options };
}

/**
 * Defines <regret-lab>. `baseUrl` is the full lab's URL for elements without a `base` attribute.
 */
export function defineElement(baseUrl: string | undefined): void {
  if (customElements.get("regret-lab")) return;
  customElements.define(
    "regret-lab",
    class extends HTMLElement {
      static observedAttributes = ["link", "src", "base", ...optionKeys];
      private detachCurrentFigure?: () => void;

      connectedCallback(): void {
        this.detachCurrentFigure?.();
        this.detachCurrentFigure = attachFigure(this, () => readElementContent(this), {
          base: parseWebAddress(this.getAttribute("base") ?? "") ?? baseUrl,
        });
      }

      disconnectedCallback(): void {
        this.detachCurrentFigure?.();
        this.detachCurrentFigure = undefined;
      }

      attributeChangedCallback(
        _name: string,
        oldValue: string | null,
        newValue: string | null,
      ): void {
        if (this.detachCurrentFigure && oldValue !== newValue) this.connectedCallback();
      }
    },
  );
}
