import { useEffect } from "preact/hooks";

/** Maximum length, in characters, since a longer text makes a text area slow. */
export const maxTextAreaLength = 20_000;

/**
 * Calls `onReceive` for dropped files, and for files and tables pasted outside any field. While a
 * dialog is open, only listeners with `isDialog` are called.
 */
export function useDropAndPaste(
  onReceive: (source: File | string, files: File[]) => void,
  isDialog = false,
): void {
  useEffect(() => {
    const listenerController = new AbortController();
    const listenerOptions = { signal: listenerController.signal };
    function receiveSource(event: Event, source: File | string | undefined, files?: FileList) {
      if (!source) return;
      event.preventDefault();
      if (isDialog || !document.querySelector("dialog[open]"))
        onReceive(source, typeof source === "string" ? [] : Array.from(files ?? []));
    }
    function onPaste(event: ClipboardEvent) {
      const text = event.clipboardData?.getData("text") ?? "";
      const isInField =
        event.target instanceof Element &&
        event.target.closest("input, textarea, [contenteditable]");
      if (isInField && !(isDialog && text.length > maxTextAreaLength)) return;
      // A spreadsheet puts an image of its cells on the clipboard as well as their text.
      receiveSource(
        event,
        text.trim().includes("\n") ? text : event.clipboardData?.files[0],
        event.clipboardData?.files,
      );
    }
    addEventListener("paste", onPaste, listenerOptions);
    addEventListener(
      "drop",
      (event) => receiveSource(event, event.dataTransfer?.files[0], event.dataTransfer?.files),
      listenerOptions,
    );
    addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
      listenerOptions,
    );
    return () => listenerController.abort();
  }, [onReceive, isDialog]);
}
