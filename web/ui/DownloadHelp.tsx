import { signal } from "@preact/signals";
import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import { CopyField } from "./CopyField.tsx";
import { Dialog } from "./Dialog.tsx";
import { unconfirmedDownload } from "./download.ts";
import { IconButton } from "./IconButton.tsx";

/** Location of the latest click, since a page may hold many figures. */
const lastClick = signal<{ root: HTMLElement; bottom: number } | undefined>(undefined);

// Maximum size of a text preview, in bytes, since a larger text makes a text area slow.
const maxPreviewBytes = 5e6;

function FilePreview({ file }: { file: File }) {
  const [text, setText] = useState<string>();
  const isImage = file.type.startsWith("image/");
  useEffect(() => {
    if (!isImage && file.size > maxPreviewBytes) return;
    const reader = new FileReader();
    reader.onload = () => setText(String(reader.result));
    if (isImage) reader.readAsDataURL(file);
    else reader.readAsText(file);
    return () => reader.abort();
  }, [file, isImage]);
  if (!isImage && file.size > maxPreviewBytes)
    return <p>It is too large to show. Choose "Open in the full lab", and download it there.</p>;
  if (text === undefined) return null;
  return isImage ? (
    <>
      <p class="muted">Right-click or long-press the picture, to save or copy it.</p>
      <img src={text} alt="The chart" />
    </>
  ) : (
    <CopyField label={file.name} action="Copy" text={text} rows={8} />
  );
}

/**
 * Offers a file's content in a dialog, since a frame's host may block downloads without notifying
 * the frame.
 */
export function DownloadHelp({ rootRef }: { rootRef: RefObject<HTMLElement | null> }) {
  const [previewedFile, setPreviewedFile] = useState<File>();
  useEffect(() => {
    const root = rootRef.current;
    if (!root) return;
    const recordClick = ({ target }: Event) => {
      if (!(target instanceof Element) || target.closest(".download-help")) return;
      unconfirmedDownload.value = undefined;
      lastClick.value = { root, bottom: target.getBoundingClientRect().bottom };
    };
    root.addEventListener("click", recordClick, true);
    return () => root.removeEventListener("click", recordClick, true);
  }, [rootRef]);
  const file = unconfirmedDownload.value;
  const click = file && lastClick.value;
  return (
    <>
      {click?.root === rootRef.current && (
        <div class="notice download-help" style={{ "--top": `${click.bottom}px` }}>
          <p role="status">No file? This site may forbid downloads.</p>
          <button type="button" onClick={() => setPreviewedFile(file)}>
            Show it here
          </button>
          <IconButton
            icon="close"
            label="Dismiss"
            onClick={() => (unconfirmedDownload.value = undefined)}
          />
        </div>
      )}
      {previewedFile && (
        <Dialog title={previewedFile.name} onClose={() => setPreviewedFile(undefined)}>
          <FilePreview file={previewedFile} />
        </Dialog>
      )}
    </>
  );
}
