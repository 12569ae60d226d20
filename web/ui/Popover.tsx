import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { IconName } from "./Icon.tsx";
import { IconButton } from "./IconButton.tsx";

interface Props {
  icon: IconName;
  label: string;
  /** Shows the label beside the icon. */
  text?: boolean;
  /** Closes the panel on any click in it, as a menu does. */
  closesOnClick?: boolean;
  children: ComponentChildren;
}

/** A button that opens a panel. Escape closes the panel, as does a click or focus outside it. */
export function Popover({ icon, label, text, closesOnClick, children }: Props) {
  const rootRef = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => {
    const element = rootRef.current;
    if (!isOpen || !element) return;
    const getControls = () => [...element.querySelectorAll<HTMLElement>("button, input")];
    const closePanel = () => {
      getControls()[0]?.focus({ preventScroll: true });
      setOpen(false);
    };
    function onKey(event: KeyboardEvent) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.key !== "Escape" && !step) return;
      event.preventDefault();
      event.stopPropagation();
      if (!step) return closePanel();
      const controls = getControls();
      controls
        .at((controls.indexOf(event.composedPath()[0] as HTMLElement) + step) % controls.length)
        ?.focus();
    }
    const closeIfOutside = (event: Event) =>
      event.composedPath().includes(element) || setOpen(false);
    const listenerController = new AbortController();
    const listenerOptions = { signal: listenerController.signal };
    addEventListener("keydown", onKey, { ...listenerOptions, capture: true });
    addEventListener("pointerdown", closeIfOutside, listenerOptions);
    for (const scope of [window, element.getRootNode()])
      scope.addEventListener("focusin", closeIfOutside, listenerOptions);
    if (closesOnClick)
      element.lastElementChild?.addEventListener("click", closePanel, listenerOptions);
    element.lastElementChild?.scrollIntoView({ block: "nearest" });
    return () => listenerController.abort();
  }, [isOpen, closesOnClick]);
  return (
    <div class="popover" ref={rootRef}>
      <IconButton {...{ icon, label, text }} expanded={isOpen} onClick={() => setOpen(!isOpen)} />
      {isOpen && <div class="popover-panel">{children}</div>}
    </div>
  );
}
