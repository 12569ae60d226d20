// A saved file has the same content as a link: an experiment and its view settings.
import { asRecord } from "../util/json-access.ts";
import { defaultView, readView, type View } from "./view.ts";

/**
 * Accepts a document or a report. Any other text is returned unchanged, for the core to validate.
 */
export function readSavedFile(text: string): { document: string; view?: View } {
  if (!/"(view|rounds)"/.test(text)) return { document: text };
  try {
    const { view, ...content } = JSON.parse(text);
    const isReport = "experiment" in content && "rounds" in content;
    return {
      document: isReport ? JSON.stringify(content.experiment) : text,
      view: view && readView(view),
    };
  } catch {
    return { document: text };
  }
}

/**
 * Adds the complete view, unless it is the default, so that a later change of defaults cannot alter
 * it.
 */
export function withView<Experiment extends object>(experiment: Experiment, view: View) {
  const isDefault = Object.entries(defaultView).every(
    ([key, value]) => asRecord(view)[key] === value,
  );
  return isDefault ? experiment : { ...experiment, view };
}

/** A file, link or embed may hold an assignment in place of an experiment. */
export function isAssignment(document: object | string): boolean {
  return typeof document === "string"
    ? /[{,]\s*"checks"\s*:\s*\[/.test(document)
    : "checks" in document;
}
