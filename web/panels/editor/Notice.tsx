import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLab } from "../../state/context.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { useWidth } from "../../ui/use-width.ts";

/**
 * Notice of what the last edit removed. It stays in view, wherever on the page the edit was made.
 */
export function Notice() {
  const lab = useLab();
  const text = lab.notice.value;
  return (
    <div class="aside-notice" role="status">
      {text && (
        <div class="notice">
          <ClampedText key={text} text={text} />
          <button type="button" onClick={() => lab.moveInHistory("undo")}>
            <span>
              Undo<span class="spare"> this</span>
            </span>
          </button>
          <IconButton
            icon="close"
            label="Dismiss the notice"
            onClick={() => (lab.notice.value = "")}
          />
        </div>
      )}
    </div>
  );
}

/** On a narrow screen, the text is clamped to two lines until the reader expands it. */
function ClampedText({ text }: { text: string }) {
  const paragraphRef = useRef<HTMLParagraphElement>(null);
  const width = useWidth(paragraphRef);
  const [isOpen, setOpen] = useState(false);
  const [isTruncated, setTruncated] = useState(false);
  useLayoutEffect(() => {
    const { scrollHeight = 0, clientHeight = 0 } = paragraphRef.current ?? {};
    setTruncated(scrollHeight > clientHeight + 1);
  }, [width]);
  return (
    <>
      <p ref={paragraphRef} class={isOpen ? undefined : "clamped"}>
        {text}
      </p>
      {(isTruncated || isOpen) && (
        <IconButton
          icon={isOpen ? "down" : "up"}
          label="The whole notice"
          expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
      )}
    </>
  );
}
