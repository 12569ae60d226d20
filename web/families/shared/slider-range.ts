// A slider's declared range covers typical values. These functions extend it to include other
// values.
import { useRef } from "preact/hooks";
import type { Parameter } from "../../engine/catalogue/types.ts";
import { roundDownToNiceNumber, roundUpToNiceNumber } from "../../state/nice-numbers.ts";

type Interval = [low: number, high: number];

/** A positive range that spans two decades or more uses a log scale. */
export const isLogarithmic = ([low, high]: Interval) => low > 0 && high / low >= 100;

/** Extends `span` to round numbers at least a factor of 1.2 beyond `values`, within `limits`. */
export function extendRange(span: Interval, values: unknown[], limits?: Interval): Interval {
  const [min, max] = limits ?? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  let [low, high] = span;
  for (const value of values) {
    if (typeof value !== "number" || !(value >= min && value <= max)) continue;
    if (value > span[1]) high = Math.max(high, value > 0 ? roundUpToNiceNumber(1.2 * value) : 0);
    if (value >= span[0] || (value <= 0 && isLogarithmic(span))) continue;
    low = Math.min(
      low,
      value < 0 ? -roundUpToNiceNumber(-1.2 * value) : value && roundDownToNiceNumber(value / 1.2),
    );
  }
  return [Math.max(min, low), Math.min(max, high)];
}

/**
 * The shared slider range for `values`. The range does not shrink on the change that follows
 * hold().
 */
export function useSliderRange(
  { slider = [0, 1], range: limits }: Pick<Parameter, "slider" | "range">,
  values: unknown[],
) {
  const rangeState = useRef({ key: "", range: slider, isHeld: false });
  const key = `${slider} ${extendRange(slider, values, limits)}`;
  const { current } = rangeState;
  if (key !== current.key || current.isHeld)
    current.range = extendRange(current.isHeld ? current.range : slider, values, limits);
  Object.assign(current, { key, isHeld: false });
  return { range: current.range, hold: () => Object.assign(current, { isHeld: true }) };
}
