import { useCallback, useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Engine } from "../../engine/engine.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { getBrowserStore } from "../../state/browser-store.ts";
import type { LabSnapshot } from "../../state/lab-snapshot.ts";
import type { SnapshotRecord } from "../../state/recent.ts";
import { createRecord } from "../../state/store.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { useDropAndPaste } from "../../ui/use-drop-and-paste.ts";
import { RecentList } from "../embed/RecentList.tsx";
import { getSharedEngine } from "../embed/shared-engine.ts";
import { draftStore, readImages } from "./drafts.ts";
import { addImages, insertBlock, insertFigure, type TextEdit, updateFigure } from "./edits.ts";
import { ErrorList, LessonView } from "./LessonView.tsx";
import { readLessonFromSource } from "./read.ts";
import { ShareLesson, saveMarkdown, useLessonLink } from "./ShareLesson.tsx";
import type { GetLabSnapshot, LessonFigure, LessonSource } from "./types.ts";

const previewDebounceMs = 200;

/** Caches the result for each document, so that typing prose triggers no validation. */
function createCachedValidator(engine: Engine): (experiment: object) => ValidatedExperiment {
  const cache = new Map<string, ValidatedExperiment>();
  return (experiment) => {
    const key = JSON.stringify(experiment);
    const validatedExperiment = cache.get(key) ?? engine.check(key);
    if (cache.size > 200) cache.clear();
    cache.set(key, validatedExperiment);
    return validatedExperiment;
  };
}

export function LessonEditor({
  id,
  source,
  getLabSnapshot,
}: {
  id: string;
  source: LessonSource;
  getLabSnapshot: GetLabSnapshot;
}) {
  const textAreaRef = useRef<HTMLTextAreaElement>(null);
  const fileInputRef = useRef<HTMLInputElement>(null);
  const hasCursor = useRef(false);
  const [debouncedSource, setDebouncedSource] = useState(source);
  const [validateExperiment, setValidator] = useState<ReturnType<typeof createCachedValidator>>();
  const [errorMessage, setErrorMessage] = useState("");
  const [figureChoice, setFigureChoice] = useState<{
    records: SnapshotRecord[];
    select(record: SnapshotRecord): Promise<void>;
  }>();
  const [openPrompt, setOpenPrompt] = useState<"share" | "delete">();
  useEffect(
    () =>
      void getSharedEngine().then((engine) => setValidator(() => createCachedValidator(engine))),
    [],
  );
  useEffect(() => {
    const timeoutId = setTimeout(() => setDebouncedSource(source), previewDebounceMs);
    return () => clearTimeout(timeoutId);
  }, [source]);
  const lesson = useMemo(
    () => readLessonFromSource(undefined, debouncedSource, validateExperiment),
    [debouncedSource, validateExperiment],
  );
  const link = useLessonLink(lesson, debouncedSource, undefined, openPrompt === "share");
  useEffect(() => {
    document.title = `Editing ${lesson.title} · Regret Lab`;
  }, [lesson.title]);

  /** Inserts the text as if it were typed, so that the browser's Undo reverts it. */
  function applyEdit(createEdit: (text: string, cursorOffset: number) => TextEdit) {
    const textArea = textAreaRef.current;
    if (!textArea) return;
    const cursorOffset = hasCursor.current ? textArea.selectionEnd : textArea.value.length;
    const { start, end, text } = createEdit(textArea.value, cursorOffset);
    textArea.focus();
    textArea.setSelectionRange(start, end);
    document.execCommand("insertText", false, text);
  }

  const addFigure = (snapshot: LabSnapshot) =>
    applyEdit((text, cursorOffset) => insertFigure(text, cursorOffset, snapshot));

  /**
   * Asks which experiment to insert, unless this tab's lab and the recent list contain only one.
   */
  async function chooseFigure() {
    const { snapshot, isDefault } = await getLabSnapshot();
    const { record } = createRecord(snapshot);
    const recentRecords = getBrowserStore().listRecent();
    const isListed = recentRecords.some(({ fingerprint }) => fingerprint === record.fingerprint);
    const isOffered = !isListed && (!isDefault || recentRecords.length === 0);
    const records = isOffered ? [record, ...recentRecords] : recentRecords;
    const loadSnapshot = async (selectedRecord: SnapshotRecord) =>
      selectedRecord === record
        ? snapshot
        : getBrowserStore().reopen(selectedRecord, await getSharedEngine());
    const selectRecord = async (selectedRecord: SnapshotRecord) =>
      addFigure(await loadSnapshot(selectedRecord));
    if (records.length > 1) setFigureChoice({ records, select: selectRecord });
    else await selectRecord(records[0] ?? record);
  }

  async function insertImages(files: File[]) {
    const images = await readImages(files);
    if (Object.keys(images).length === 0)
      throw new Error("An image must be a PNG, JPEG, GIF, WebP or SVG.");
    for (const block of addImages(draftStore, id, images))
      applyEdit((text, cursorOffset) => insertBlock(text, cursorOffset, block));
  }

  /**
   * Pastes images only if the clipboard has no other text: a word processor adds an image of its
   * text, and a file manager adds the file's name.
   */
  function pasteImages(event: ClipboardEvent) {
    const files = [...(event.clipboardData?.files ?? [])];
    const text = event.clipboardData?.getData("text").trim() ?? "";
    if (files.length === 0 || (text && !files.some(({ name }) => text.endsWith(name)))) return;
    event.preventDefault();
    reportErrors(insertImages(files));
  }

  async function writeFigure({ line }: LessonFigure, snapshot: LabSnapshot) {
    applyEdit((text) => updateFigure(text, line, snapshot));
  }

  const reportErrors = (promise: Promise<void>) => {
    setErrorMessage("");
    promise.catch((error) => setErrorMessage(getErrorMessage(error)));
  };
  useDropAndPaste(
    useCallback(
      (_, files) =>
        files.length > 0 &&
        !files.some(({ name }) => /\.md$/i.test(name)) &&
        reportErrors(insertImages(files)),
      [id],
    ),
  );

  function selectLine(lineNumber: number) {
    const textArea = textAreaRef.current;
    if (!textArea) return;
    const lines = textArea.value.split("\n");
    const startOffset = lines
      .slice(0, lineNumber - 1)
      .reduce((sum, { length }) => sum + length + 1, 0);
    // A text area scrolls to its cursor as it takes the focus, but not to a selection.
    textArea.setSelectionRange(startOffset, startOffset);
    textArea.focus();
    textArea.setSelectionRange(startOffset, startOffset + (lines[lineNumber - 1]?.length ?? 0));
  }

  function deleteDraft() {
    if (openPrompt !== "delete") return setOpenPrompt("delete");
    location.replace("#lessons");
    void draftStore.remove(id);
  }

  return (
    <main class="writing">
      <section class="stack" aria-label="Editor">
        <div class="row">
          <IconButton
            icon="plus"
            label="The lab's experiment"
            text
            onClick={() => reportErrors(chooseFigure())}
          />
          <IconButton
            icon="plus"
            label="Image"
            text
            onClick={() => fileInputRef.current?.click()}
          />
          <span class="tools">
            <button
              type="button"
              class={openPrompt === "delete" ? "primary" : undefined}
              onClick={deleteDraft}
              onBlur={() => openPrompt === "delete" && setOpenPrompt(undefined)}
            >
              {openPrompt === "delete" ? "Yes, delete it for good" : "Delete"}
            </button>
            <IconButton
              icon="save"
              label="Download the Markdown"
              onClick={() => saveMarkdown(lesson.title, source)}
            />
            <IconButton
              icon="link"
              label="Share the lesson"
              onClick={() => {
                setDebouncedSource(source);
                setOpenPrompt("share");
              }}
            />
            <a class="button primary" href={`#draft=${id}`}>
              Done
            </a>
          </span>
        </div>
        <input
          ref={fileInputRef}
          type="file"
          accept="image/*"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            reportErrors(insertImages([...(currentTarget.files ?? [])]));
            currentTarget.value = "";
          }}
        />
        <textarea
          ref={textAreaRef}
          aria-label="The lesson's Markdown"
          value={source.text}
          onFocus={() => (hasCursor.current = true)}
          onInput={({ currentTarget }) => draftStore.save(id, { text: currentTarget.value })}
          onPaste={pasteImages}
        />
        {errorMessage && (
          <p class="notice bad" role="alert">
            {errorMessage}
          </p>
        )}
        {draftStore.unsavedIds.value.includes(id) && (
          <p class="notice" role="alert">
            This browser is not storing this lesson: its storage is full or switched off. Download
            it before you leave.
          </p>
        )}
        <ErrorList errors={lesson.errors} onPick={selectLine} />
      </section>
      <section class="lesson" aria-label="Preview">
        <LessonView
          lesson={lesson}
          onUpdateFigure={(figure, snapshot) => reportErrors(writeFigure(figure, snapshot))}
        />
      </section>
      {figureChoice && (
        <Dialog title="Insert which experiment?" onClose={() => setFigureChoice(undefined)}>
          <RecentList
            records={figureChoice.records}
            onSelect={(record) => {
              // The text area cannot take the focus from an open dialog.
              document.querySelector("dialog")?.close();
              reportErrors(figureChoice.select(record));
            }}
          />
        </Dialog>
      )}
      {openPrompt === "share" && (
        <ShareLesson
          lesson={lesson}
          source={debouncedSource}
          link={link}
          onClose={() => setOpenPrompt(undefined)}
        />
      )}
    </main>
  );
}
