import type { ReadonlySignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { DownloadHelp } from "./DownloadHelp.tsx";
import { Definitions } from "./Term.tsx";
import { theme as userTheme } from "./theme.ts";
import { useFocusRecovery } from "./use-focus-recovery.ts";
import { useWidth } from "./use-width.ts";

interface Props {
  /** Additional CSS classes. */
  className: string;
  state?: ReadonlySignal<string>;
  theme?: "auto" | "light" | "dark";
  children: ComponentChildren;
}

/**
 * The root element. Its layout depends on its own width, not the window's, so that it fits any
 * host.
 */
export function Frame({ className, state, theme = "auto", children }: Props) {
  const rootRef = useRef<HTMLDivElement>(null);
  useFocusRecovery(rootRef);
  const width = useWidth(rootRef);
  const sizeClass = width < 820 ? "narrow" : width < 1240 ? "medium" : "wide";
  return (
    <div
      class={`lab ${className}`}
      ref={rootRef}
      data-state={state}
      data-theme={theme === "auto" ? userTheme.value : theme}
      data-size={sizeClass}
    >
      {width > 0 && children}
      <DownloadHelp rootRef={rootRef} />
      <Definitions rootRef={rootRef} />
    </div>
  );
}
