import { useSignal } from "@preact/signals";
import { useCallback, useRef } from "preact/hooks";
import { catalogue, getParameter } from "../../engine/catalogue/lookup.ts";
import { checkFileSize, decodeFile } from "../../engine/experiment/document-file.ts";
import { makeLink } from "../../engine/link/link.ts";
import { exerciseOptions } from "../../engine/link/options.ts";
import { isAssignment, readSavedFile } from "../../engine/link/saved-file.ts";
import { manualPage } from "../../engine/link/site-pages.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { PlanButton } from "../../families/finite/PlanButton.tsx";
import { TextField } from "../../panels/editor/TextField.tsx";
import { createFigureUrl } from "../../panels/share/markup.ts";
import { useLab } from "../../state/context.ts";
import { Brand, ThemeButton } from "../../ui/Brand.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { saveExperiment } from "../../ui/download.ts";
import { capitalise, toSentence } from "../../ui/format.ts";
import { Icon } from "../../ui/Icon.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { useDropAndPaste } from "../../ui/use-drop-and-paste.ts";

const DataDialog = lazy(async () => (await import("../../panels/data/DataDialog.tsx")).DataDialog);
const ShareDialog = lazy(
  async () => (await import("../../panels/share/ShareDialog.tsx")).ShareDialog,
);
const EmbedDialog = lazy(async () => (await import("../embed/EmbedDialog.tsx")).EmbedDialog);
const RecentDialog = lazy(async () => (await import("./RecentDialog.tsx")).RecentDialog);

export function Header({ hasLessons, onPresent }: { hasLessons: boolean; onPresent(): void }) {
  const lab = useLab();
  const fileInputRef = useRef<HTMLInputElement>(null);
  // The most recently opened source, so that a slow file does not replace one opened after it.
  const latestSource = useRef<File | string>("");
  const openDialogName = useSignal<"share" | "embed" | "recent" | undefined>(undefined);
  /** The action that was requested while a field had an invalid value. */
  const blockedAction = useSignal<"save" | "embed" | undefined>(undefined);
  const dataSource = useSignal<File | string | undefined>(undefined);
  const fileError = useSignal("");
  const experiment = lab.validated.value?.experiment;
  const performAction = (actionName: "share" | "embed" | "save") => {
    blockedAction.value = undefined;
    if (actionName === "save") saveExperiment(lab.validated.value?.experiment, lab.view.value);
    else openDialogName.value = actionName;
  };
  async function requestAction(actionName: "share" | "embed" | "save") {
    await lab.waitForValidation();
    if (lab.error.value && actionName !== "share") blockedAction.value = actionName;
    else performAction(actionName);
  }
  const closeDialog = () => (openDialogName.value = undefined);
  const isEmpty = lab.failure.value !== undefined;

  const openSource = useCallback(
    async (source: File | string, files: File[]) => {
      fileError.value = "";
      const lessonFile = files.find(({ name }) => /\.(md|markdown)$/i.test(name));
      if (lessonFile) {
        return import("../lessons/drafts.ts")
          .then(({ openLessonFiles }) => openLessonFiles(files))
          .catch((error) => {
            fileError.value = `${lessonFile.name} cannot be opened. ${getErrorMessage(error)}`;
          });
      }
      const isFile = source instanceof File;
      const prefix = isFile ? await source.slice(0, 100).text() : source;
      const isCode = isFile && /\.(py|js)$/i.test(source.name);
      if (!isCode && !/^\s*\{/.test(prefix) && !(isFile && /\.json$/i.test(source.name))) {
        dataSource.value = source;
        return;
      }
      try {
        if (isCode)
          return await (await import("../../panels/editor/open-file.ts")).addPolicyFile(
            lab,
            source,
          );
        if (isFile) checkFileSize(source.size);
        latestSource.current = source;
        const { document, view } = readSavedFile(
          isFile ? decodeFile(await source.arrayBuffer()) : source,
        );
        if (isAssignment(document)) {
          location.hash = createFigureUrl(
            await makeLink("", JSON.parse(document)),
            exerciseOptions,
          );
          return;
        }
        const validatedExperiment = await lab.validateDocument(document);
        if (latestSource.current === source) lab.open(validatedExperiment, { view });
      } catch (error) {
        fileError.value = `${isFile ? source.name : "The pasted text"} cannot be opened. ${getErrorMessage(error)}`;
      }
    },
    [lab, dataSource, fileError],
  );
  useDropAndPaste(openSource);

  async function openSelectedFiles(input: HTMLInputElement) {
    if (input.files?.[0]) await openSource(input.files[0], [...input.files]);
    input.value = "";
  }

  return (
    <header>
      <div class="masthead">
        <h1 class="brand">
          <Brand />
        </h1>
        <div class="experiment-title">
          {!isEmpty && (
            <TextField
              path={["title"]}
              label={getParameter(catalogue.document, "title").label}
              placeholder="Untitled experiment"
            />
          )}
        </div>
        <nav class="tools" aria-label="Site">
          <PlanButton />
          {hasLessons && (
            <a class="button" href="#lessons">
              <Icon name="book" />
              Lessons
            </a>
          )}
          {hasLessons && (
            <a class="button" href={manualPage}>
              Manual
            </a>
          )}
        </nav>
        <div class="tools files">
          <IconButton
            icon="undo"
            label="Undo"
            disabled={!lab.history.canUndo.value}
            onClick={() => lab.moveInHistory("undo")}
          />
          <IconButton
            icon="redo"
            label="Redo"
            disabled={!lab.history.canRedo.value}
            onClick={() => lab.moveInHistory("redo")}
          />
          <ThemeButton />
          <IconButton icon="present" label="Present" disabled={isEmpty} onClick={onPresent} />
          <IconButton
            icon="clock"
            label="Recent experiments"
            onClick={() => (openDialogName.value = "recent")}
          />
          <IconButton icon="open" label="Open" text onClick={() => fileInputRef.current?.click()} />
          <IconButton
            icon="save"
            label="Save"
            text
            disabled={isEmpty}
            onClick={() => requestAction("save")}
          />
          <IconButton
            icon="embed"
            label="Embed"
            text
            disabled={isEmpty}
            onClick={() => requestAction("embed")}
          />
          <IconButton
            icon="link"
            label="Share"
            text
            primary
            disabled={isEmpty}
            onClick={() => requestAction("share")}
          />
        </div>
      </div>
      <input
        ref={fileInputRef}
        type="file"
        accept=".json,.csv,.tsv,.txt,.xlsx,.py,.js,.md"
        hidden
        onChange={(event) => openSelectedFiles(event.currentTarget)}
      />
      {dataSource.value && (
        <DataDialog source={dataSource.value} onClose={() => (dataSource.value = undefined)} />
      )}
      {fileError.value && (
        <div class="notice bad">
          <p role="alert">{fileError}</p>
          <IconButton icon="close" label="Dismiss" onClick={() => (fileError.value = "")} />
        </div>
      )}
      {!lab.isStored.value && (
        <p class="notice" role="alert">
          This browser is not storing your work: its storage is full or switched off. Save a file
          before you leave.
        </p>
      )}
      {openDialogName.value === "recent" && <RecentDialog onClose={closeDialog} />}
      {blockedAction.value && (
        <Dialog title="A field has a bad value" onClose={() => (blockedAction.value = undefined)}>
          <p>{toSentence(lab.errorMessage.value ?? "")}</p>
          <p class="muted">Until it is corrected, only the last valid experiment is available.</p>
          <div class="row">
            <button
              type="button"
              class="primary"
              onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}
            >
              Go back and fix it
            </button>
            <button
              type="button"
              onClick={() => blockedAction.value && performAction(blockedAction.value)}
            >
              {capitalise(blockedAction.value)} the last valid experiment
            </button>
          </div>
        </Dialog>
      )}
      {experiment && openDialogName.value === "share" && (
        <ShareDialog
          experiment={experiment}
          view={lab.view.value}
          isStale={lab.error.value !== undefined}
          onClose={closeDialog}
        />
      )}
      {experiment && openDialogName.value === "embed" && (
        <EmbedDialog experiment={experiment} view={lab.view.peek()} onClose={closeDialog} />
      )}
    </header>
  );
}
