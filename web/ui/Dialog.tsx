import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./IconButton.tsx";

interface Props {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** A dialog that is modal while it is rendered. */
export function Dialog({ title, wide, onClose, children }: Props) {
  const dialogRef = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialogRef.current;
    element?.showModal();
    // close() restores the previous focus, and removing the element does not.
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialogRef}
      class={wide ? "wide" : undefined}
      aria-label={title}
      onClose={({ currentTarget }) => currentTarget.isConnected && onClose()}
    >
      <div class="stack">
        <h2>{title}</h2>
        {children}
      </div>
      <IconButton icon="close" label="Close" onClick={() => dialogRef.current?.close()} />
    </dialog>
  );
}
