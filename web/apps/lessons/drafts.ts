// The page's lesson drafts, and the import of files as a draft.
import { decodeFile } from "../../engine/experiment/document-file.ts";
import { DocumentError } from "../../engine/util/errors.ts";
import { openIndexedDbBlobStore } from "../../state/blob-store.ts";
import { generateId } from "../../state/draft.ts";
import { DraftStore, draftPrefix } from "./draft-store.ts";
import { readGlossary } from "./glossary.ts";
import { imageTypes, maxImageBytes } from "./images.ts";
import type { LessonSource } from "./types.ts";

const maxFileBytes = 2e6;

export const draftStore = new DraftStore(
  () => localStorage,
  openIndexedDbBlobStore("regret-lab-images"),
);

addEventListener("storage", ({ key }) => {
  if (key?.startsWith(draftPrefix)) void draftStore.reload();
});
addEventListener("beforeunload", (event) => {
  if (draftStore.hasUnsavedChanges) event.preventDefault();
});

/** Navigates to a draft of `source`, which is created unless an identical one exists. */
export function openDraft(source: LessonSource, isEditing: boolean): void {
  const id = draftStore.findEqualDraft(source) ?? generateId();
  void draftStore.save(id, source);
  location.hash = `draft=${id}${isEditing ? "&edit" : ""}`;
}

/** Reads the images among `files` as data URLs, keyed by file name. */
export async function readImages(files: File[]): Promise<LessonSource["images"]> {
  const images: LessonSource["images"] = {};
  for (const file of files) {
    const mimeType = imageTypes[file.name.split(".").at(-1)?.toLowerCase() ?? ""];
    if (!mimeType) continue;
    if (file.size > maxImageBytes)
      throw new Error(`${file.name} is larger than the limit of ${maxImageBytes / 1e6} MB.`);
    images[file.name] = await new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(String(reader.result));
      reader.onerror = () => reject(reader.error);
      reader.readAsDataURL(new Blob([file], { type: mimeType }));
    });
  }
  return images;
}

async function readText(file: File): Promise<string> {
  if (file.size > maxFileBytes)
    throw new DocumentError("", `is larger than the limit of ${maxFileBytes / 1e6} MB`);
  return decodeFile(await file.arrayBuffer());
}

/** Shows a Markdown file as a lesson, with any images and glossary.md that come with it. */
export async function openLessonFiles(files: File[]): Promise<void> {
  const markdownFiles = files.filter(({ name }) => /\.(md|markdown)$/i.test(name));
  const glossaryFile = markdownFiles.find(
    ({ name }) => markdownFiles.length > 1 && /^glossary\./i.test(name),
  );
  const lessonFiles = markdownFiles.filter((file) => file !== glossaryFile);
  if (lessonFiles.length !== 1)
    throw new Error("Open one .md file at a time, with its images and glossary.");
  openDraft(
    {
      text: await readText(lessonFiles[0] as File),
      images: await readImages(files),
      terms: glossaryFile ? readGlossary(await readText(glossaryFile)) : {},
    },
    false,
  );
}
