import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  summary: string;
  /**
   * True if a contained setting has a value, which opens the section. The section then stays open
   * until the user closes it.
   */
  isUsed: boolean;
  children: ComponentChildren;
}

/** Collapsible section for settings that most experiments do not use. */
export function AdvancedSettings({ summary, isUsed, children }: Props) {
  const isOpen = useRef(false);
  const wasUsed = useRef(false);
  if (isUsed && !wasUsed.current) isOpen.current = true;
  wasUsed.current = isUsed;
  return (
    <details
      class="more"
      open={isOpen.current}
      onToggle={({ currentTarget }) => (isOpen.current = currentTarget.open)}
    >
      <summary>{summary}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}
