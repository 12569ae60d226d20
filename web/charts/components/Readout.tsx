import type { TargetedPointerEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { formatAxisValue } from "../../ui/format.ts";
import type { Drawing } from "../drawing/plot.ts";
import { BoundSwatch, Swatch } from "../figure/Swatch.tsx";
import { type Curves, findNearestIndex } from "../plots/curves.ts";
import { formatValue, formatValueParts } from "../plots/interval.ts";
import { Hint } from "./Picker.tsx";

const maxRows = 10;

interface Props {
  curves: Curves;
  drawing: Drawing;
  onPick?(index: number): void;
}

/** Tooltip with the values at the pointer. The arrow keys also move it. */
export function Readout({ curves, drawing, onPick }: Props) {
  const [activeX, setActiveX] = useState<number>();
  // Touch input has no hover, so the first tap inspects a point and the second selects it.
  const indexBeforePress = useRef<number | undefined>(undefined);
  const { x, xLabel, series, bounds } = curves;
  const index = activeX === undefined ? x.length - 1 : findNearestIndex(x, activeX);
  const xValue = x[index] ?? 0;
  const heading = `${xLabel} ${onPick ? "= " : ""}${formatAxisValue(x, index)}`;
  const rows = series
    .filter(({ y }) => !Number.isNaN(y[index]))
    .map((line) => ({ ...line, y: line.y[index] ?? 0, parts: formatValueParts(line, index) }))
    .sort((a, b) => b.y - a.y);
  const xPixel = drawing.x(xValue);

  function onPointerMove(event: TargetedPointerEvent<HTMLElement>) {
    setActiveX(drawing.x.invert(event.clientX - event.currentTarget.getBoundingClientRect().left));
  }

  function onKeyDown(event: KeyboardEvent) {
    const offset = {
      ArrowLeft: -1,
      ArrowRight: 1,
      PageDown: -10,
      PageUp: 10,
      Home: -x.length,
      End: x.length,
    }[event.key];
    if (event.key === "Escape") setActiveX(undefined);
    if (event.key === "Enter") onPick?.(index);
    if (offset === undefined) return;
    event.preventDefault();
    setActiveX(x[Math.min(x.length - 1, Math.max(0, index + offset))]);
  }

  return (
    <div
      class={onPick ? "readout picking" : "readout"}
      style={{ "--x": `${xPixel}px` }}
      role="slider"
      tabIndex={0}
      aria-label={`Read values from the chart${onPick ? ". Enter will open this experiment" : ""}`}
      aria-valuemin={x[0]}
      aria-valuemax={x.at(-1)}
      aria-valuenow={xValue}
      aria-valuetext={`${heading}. ${rows.map(({ label, parts }) => `${label} ${parts[0]}`).join(", ")}`}
      onPointerMove={onPointerMove}
      onPointerDown={(event) => {
        indexBeforePress.current = activeX === undefined ? undefined : index;
        onPointerMove(event);
      }}
      onClick={() => indexBeforePress.current === index && onPick?.(index)}
      onPointerLeave={(event) => event.pointerType === "mouse" && setActiveX(undefined)}
      onKeyDown={onKeyDown}
      onBlur={() => setActiveX(undefined)}
    >
      {activeX !== undefined && (
        <>
          <div class="crosshair" />
          <div class={xPixel > drawing.xRange[1] / 2 ? "tip leftwards" : "tip"}>
            <b>{heading}</b>
            {rows.slice(0, maxRows).map(({ index, label, parts }) => (
              <div key={index} class="named">
                <Swatch index={index} />
                <span>{label}</span>
                <b>{parts[0]}</b>
                {parts[1] && <small class="muted">{parts[1]}</small>}
              </div>
            ))}
            {rows.length > maxRows && <span class="muted">and {rows.length - maxRows} more</span>}
            {bounds.map(({ label, y, colour, dash }) => (
              <div key={label} class="named muted">
                <BoundSwatch colour={colour} dash={dash} />
                <span>{label}</span>
                <b>{formatValue(y, index)}</b>
              </div>
            ))}
            {onPick && <Hint>open this experiment</Hint>}
          </div>
        </>
      )}
    </div>
  );
}
