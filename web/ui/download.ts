import { signal } from "@preact/signals";
import { formatDocument } from "../engine/experiment/document-file.ts";
import { withView } from "../engine/link/saved-file.ts";
import type { View } from "../engine/link/view.ts";

/** The latest download started from inside a frame, where the host may have blocked it. */
export const unconfirmedDownload = signal<File | undefined>(undefined);

/** Downloads `content` as a file named after `title`. */
export function downloadFile(content: Blob, title: string | undefined, extension: string): void {
  const fileStem =
    title
      ?.toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) ?? "experiment";
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), {
    href,
    download: `${fileStem}.${extension}`,
  }).click();
  if (window !== parent)
    unconfirmedDownload.value = new File([content], `${fileStem}.${extension}`, {
      type: content.type,
    });
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function saveExperiment(experiment: { title?: string } | undefined, view: View): void {
  if (!experiment) return;
  const text = formatDocument(withView(experiment, view));
  downloadFile(new Blob([text], { type: "application/json" }), experiment.title, "json");
}
