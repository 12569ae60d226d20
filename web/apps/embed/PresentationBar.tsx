import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import styles from "#generated/styles/stage.ts";
import type { LinkState } from "../../panels/share/use-link.ts";
import { ThemeButton } from "../../ui/Brand.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { addStyles } from "../../ui/styles.ts";

addStyles(styles);

const QrDialog = lazy(async () => (await import("../../panels/share/QrDialog.tsx")).QrDialog);

/** True if the key event belongs to the focused control. */
export function isTyping(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  const fieldSelector = 'input[type="text"], textarea, select, [contenteditable]';
  return (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    (target instanceof Element && target.closest(fieldSelector) !== null)
  );
}

/** True if a dialog or menu is open, in the document or in a slide's figure. */
export function isOverlayOpen(): boolean {
  return [document, document.activeElement?.shadowRoot].some((root) =>
    root?.querySelector("dialog[open], .popover-panel"),
  );
}

interface Props {
  title: string;
  /** The link that the QR code encodes. */
  link?: LinkState;
  onEnd(): void;
  children: ComponentChildren;
}

/**
 * Toolbar of a presentation. It requests full screen; Q shows a QR code, and Escape ends the
 * presentation.
 */
export function PresentationBar({ title, link, onEnd, children }: Props) {
  const [showsQrCode, setShowsQrCode] = useState(false);
  useEffect(() => {
    const listenerController = new AbortController();
    const { signal } = listenerController;
    function onKey(event: KeyboardEvent) {
      if (event.key === "Escape" && !isOverlayOpen()) onEnd();
      if (event.key?.toLowerCase() !== "q" || event.repeat || isTyping(event)) return;
      event.preventDefault();
      setShowsQrCode((isShown) => !isShown);
    }
    addEventListener("keydown", onKey, { signal });
    // Escape exits full screen even when it was meant to close a dialog.
    document.addEventListener(
      "fullscreenchange",
      () => document.fullscreenElement || isOverlayOpen() || onEnd(),
      { signal },
    );
    if (document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => {});
    return () => {
      listenerController.abort();
      if (document.fullscreenElement) void document.exitFullscreen();
      // The page is rendered again, so the button that started the presentation is a new element.
      setTimeout(() =>
        document.querySelector<HTMLElement>('button[aria-label="Present"]')?.focus(),
      );
    };
  }, []);
  return (
    <header class="stage-bar">
      <h1>{title}</h1>
      {children}
      <div class="row tight nowrap">
        <IconButton icon="qr" label="Show a QR code (Q)" onClick={() => setShowsQrCode(true)} />
        <ThemeButton />
        <IconButton icon="close" label="End the presentation" onClick={onEnd} />
      </div>
      {showsQrCode && <QrDialog link={link} onClose={() => setShowsQrCode(false)} />}
    </header>
  );
}
