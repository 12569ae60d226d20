import type { ComponentChildren, TargetedMouseEvent } from "preact";
import { useState } from "preact/hooks";
import type { Drawing } from "../drawing/plot.ts";
import type { PickTargets } from "../figure/figure.ts";

interface Props extends PickTargets {
  drawing: Drawing;
  onPick(targetIndex: number): void;
}

/** Inspects and selects the points or cells of a chart, by pointer or keyboard. */
export function Picker({
  label,
  drawing,
  count,
  stride,
  findTarget,
  getPosition,
  describe,
  action,
  onPick,
}: Props) {
  const [activeIndex, setActiveIndex] = useState<number>();
  const index = Math.min(activeIndex ?? 0, count - 1);
  if (count === 0) return null;
  const [x, y] = getPosition(index);
  const lines = describe(index);
  const findTargetAtPointer = (event: TargetedMouseEvent<HTMLElement>) => {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    return findTarget(event.clientX - left, event.clientY - top);
  };

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") setActiveIndex(undefined);
    if (event.key === "Enter") onPick(index);
    const offset = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowDown: -stride,
      ArrowUp: stride,
      Home: -index,
      End: count - 1 - index,
    }[event.key];
    if (offset === undefined) return;
    event.preventDefault();
    setActiveIndex(index + offset >= 0 && index + offset < count ? index + offset : index);
  }

  // Touch input has no hover, so the first tap inspects a target and the second selects it.
  function onClick(event: TargetedMouseEvent<HTMLElement>) {
    const targetIndex = findTargetAtPointer(event);
    if (targetIndex !== undefined && targetIndex === activeIndex) onPick(targetIndex);
    else setActiveIndex(targetIndex);
  }

  return (
    <div
      class={activeIndex === undefined ? "readout" : "readout picking"}
      style={{ "--x": `${x}px`, "--y": `${y}px` }}
      role="slider"
      tabIndex={0}
      aria-label={`${label}. Enter will ${action}`}
      aria-valuemin={1}
      aria-valuemax={count}
      aria-valuenow={index + 1}
      aria-valuetext={lines.join(". ")}
      onPointerMove={(event) =>
        event.pointerType === "mouse" && setActiveIndex(findTargetAtPointer(event))
      }
      onPointerLeave={(event) => event.pointerType === "mouse" && setActiveIndex(undefined)}
      onClick={onClick}
      onKeyDown={onKeyDown}
      onBlur={() => setActiveIndex(undefined)}
    >
      {activeIndex !== undefined && (
        <>
          <div class="ring" />
          <div class={2 * x > drawing.width ? "tip leftwards" : "tip"}>
            {lines.map((line, lineIndex) =>
              lineIndex === 0 ? <b key={line}>{line}</b> : <span key={line}>{line}</span>,
            )}
            <Hint>{action}</Hint>
          </div>
        </>
      )}
    </div>
  );
}

export function Hint({ children }: { children: ComponentChildren }) {
  return <small class="muted">Click to {children}</small>;
}
