import { useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  action: string;
  text: string;
  /** Row count, for multi-line text. */
  rows?: number;
}

/**
 * Text with a copy button. It stays selectable, since sandboxed frames have no clipboard access.
 */
export function CopyField({ label, action, text, rows }: Props) {
  const containerRef = useRef<HTMLDivElement>(null);
  const [copyStatus, setCopyStatus] = useState({ text: "", message: "" });
  const selectText = () =>
    containerRef.current?.querySelector<HTMLInputElement>("input, textarea")?.select();

  async function copyText() {
    selectText();
    try {
      await navigator.clipboard.writeText(text);
      setCopyStatus({ text, message: "Copied." });
    } catch {
      setCopyStatus({
        text,
        message: "This page may not use the clipboard. The text is selected: copy it yourself.",
      });
    }
  }

  const sharedProps = { readOnly: true, "aria-label": label, value: text, onFocus: selectText };
  return (
    <div class={rows ? "copy-field long" : "copy-field"} ref={containerRef}>
      {rows ? <textarea rows={rows} {...sharedProps} /> : <input type="text" {...sharedProps} />}
      <button type="button" class="primary" onClick={copyText}>
        {action}
      </button>
      <p class="muted" role="status">
        {copyStatus.text === text && copyStatus.message}
      </p>
    </div>
  );
}
