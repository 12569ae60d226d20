import type { TargetedPointerEvent } from "preact";

interface DragHandlers {
  /** Coordinates are in pixels from the top left of the handle's offset parent. */
  onMove(left: number, top: number): void;
  onDragChange(isDragging: boolean): void;
  /** Called when the handle loses the pointer or the focus. */
  onEnd(): void;
}

/** Returns the event listeners of a draggable handle. */
export function createDragListeners({ onMove, onDragChange, onEnd }: DragHandlers) {
  type HandlePointerEvent = TargetedPointerEvent<HTMLElement>;
  return {
    onPointerDown({ currentTarget, pointerId }: HandlePointerEvent) {
      currentTarget.setPointerCapture(pointerId);
      onDragChange(true);
    },
    onPointerMove({ currentTarget, pointerId, clientX, clientY }: HandlePointerEvent) {
      const parentRect = currentTarget.offsetParent?.getBoundingClientRect();
      if (parentRect && currentTarget.hasPointerCapture(pointerId))
        onMove(clientX - parentRect.left, clientY - parentRect.top);
    },
    onLostPointerCapture() {
      onDragChange(false);
      onEnd();
    },
    onBlur: onEnd,
  };
}
