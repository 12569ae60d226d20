import { formatEstimate, formatNumber, formatRange } from "../../ui/format.ts";
import type { Series } from "./curves.ts";

type IntervalSeries = Pick<Series, "y" | "halfWidth" | "ranges">;

/** The ends of a line's band at `index`, if it has exactly one band. */
export function getBandEnds(
  { y, halfWidth, ranges = [] }: IntervalSeries,
  index: number,
): [number, number] | undefined {
  const [value = 0, margin, range] = [
    y[index],
    halfWidth[index],
    ranges.length === 1 ? ranges[0] : undefined,
  ];
  if (range) return [range[0][index] ?? value, range[1][index] ?? value];
  return margin === undefined ? undefined : [value - margin, value + margin];
}

/**
 * Formats as ["12.3", "± 0.4"] or ["12.3", "(11.9 to 13.5)"], or as a dash if there is no value.
 */
export function formatValueParts(series: IntervalSeries, index: number): [string, string?] {
  const [value = Number.NaN, halfWidth, band] = [
    series.y[index],
    series.halfWidth[index],
    getBandEnds(series, index),
  ];
  if (Number.isNaN(value)) return ["–"];
  if (halfWidth === undefined)
    return [formatNumber(value, band && 4), band && `(${formatRange(...band)})`];
  const [centre, margin] = formatEstimate(value, halfWidth);
  return [centre, margin === "0" ? undefined : `± ${margin}`];
}

export function formatWithInterval(series: IntervalSeries, index: number): string {
  return formatValueParts(series, index).filter(Boolean).join(" ");
}

export const formatValue = (y: ArrayLike<number>, index: number) =>
  formatWithInterval({ y, halfWidth: [] }, index);
