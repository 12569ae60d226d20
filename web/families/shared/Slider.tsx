import { useRef } from "preact/hooks";
import { Range } from "../../ui/Range.tsx";
import { isLogarithmic } from "./slider-range.ts";
import type { FieldState } from "./use-field.ts";

interface Props {
  field: FieldState;
  label: string;
  /** The range from useSliderRange(). */
  range: [number, number];
  hold?(): void;
  isInteger?: boolean;
  /** The value that a blank field resolves to. */
  resolved?: number;
}

export function Slider({ field, label, range: [low, high], hold, isInteger, resolved }: Props) {
  const isLog = isLogarithmic([low, high]);
  const step = isInteger ? 1 : 10 ** Math.floor(Math.log10((high - low) / 50));
  // Steps are counted from `min`, so it must be a multiple of `step`.
  const minPosition = Number((Math.floor(low / step + 1e-9) * step).toPrecision(12));
  const scale = isLog
    ? { min: Math.log10(low), max: Math.log10(high), step: 0.05 }
    : { min: minPosition, max: high, step };
  const positionToValue = (position: number) => {
    const value = isLog ? Number((10 ** position).toPrecision(2)) : Math.max(low, position);
    return isInteger ? Math.round(value) : value;
  };
  // Several positions can round to one value, and the thumb must still move through them.
  const lastPosition = useRef<number | undefined>(undefined);
  const value = typeof field.value === "number" ? field.value : undefined;
  const clampedValue = Math.max(value ?? resolved ?? low, low);
  const valuePosition = isLog ? Math.log10(clampedValue) : clampedValue;
  const position =
    lastPosition.current !== undefined && positionToValue(lastPosition.current) === value
      ? lastPosition.current
      : valuePosition;
  return (
    <Range
      label={`${label} slider`}
      {...scale}
      value={position}
      valueText={String(field.value ?? "none")}
      isUnset={value === undefined || field.isSwept}
      disabled={field.isSwept}
      onInput={(newPosition) => {
        lastPosition.current = newPosition;
        hold?.();
        field.set(positionToValue(newPosition));
      }}
      onCommit={field.endGesture}
    />
  );
}
