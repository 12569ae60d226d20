import { formatCount, formatCountWithNoun, formatNumber } from "../engine/util/text.ts";

export * from "../engine/util/text.ts";

const digitCountCache = new WeakMap<number[], number>();

/** The fewest significant digits, at least 3, that distinguish all of `values`. */
export function getDistinguishingDigits(values: number[]): number {
  const roundValues = (digitCount: number) =>
    new Set(
      values.map((value) =>
        Number.isInteger(value) ? value : Number(value.toPrecision(digitCount)),
      ),
    );
  let digitCount = digitCountCache.get(values);
  if (digitCount === undefined) {
    const { size } = roundValues(15);
    for (digitCount = 3; roundValues(digitCount).size < size; ) digitCount++;
    digitCountCache.set(values, digitCount);
  }
  return digitCount;
}

/**
 * Returns the significant digit count, at least `minDigits`, that resolves two digits of the range
 * of `values`, plus up to two more if needed to distinguish adjacent values. 100.1 and 100.3 give
 * 5.
 */
export function getDigitsForRange(values: (number | undefined)[], minDigits = 3): number {
  const finiteValues = values.filter((value): value is number => Number.isFinite(value));
  const [low, high] = [Math.min(...finiteValues), Math.max(...finiteValues)];
  const magnitude = Math.max(-low, high);
  // A range of at most 1e-12 × `magnitude` is rounding error between equal values.
  if (!(high - low > 1e-12 * magnitude)) return minDigits;
  const getExponent = (value: number) => Math.floor(Math.log10(value) + 1e-9);
  const digitCount = Math.max(minDigits, 2 + getExponent(magnitude) - getExponent(high - low));
  const requiredDigitCount = getDistinguishingDigits(finiteValues);
  return requiredDigitCount > 3 && requiredDigitCount <= digitCount + 2
    ? Math.max(digitCount, requiredDigitCount)
    : digitCount;
}

/** Formats `values[index]` with enough digits to distinguish it from the other values. */
export function formatAxisValue(values: number[], index: number): string {
  const value = values[index] ?? 0;
  return Number.isInteger(value)
    ? formatCount(value)
    : formatNumber(value, getDistinguishingDigits(values));
}

/**
 * Formats a mean and its interval's half-width, both to the half-width's second significant digit.
 */
export function formatEstimate(mean: number, halfWidth: number): [string, string] {
  // A `halfWidth` below 1e-12 × |mean| is rounding error between equal runs.
  if (halfWidth < Math.abs(mean) * 1e-12) return [formatNumber(mean, 4), "0"];
  if (!(halfWidth > Math.abs(mean) * 1e-9) || halfWidth < 1e-7)
    return [formatNumber(mean, 4), formatNumber(halfWidth, 2)];
  const decimalCount = Math.max(0, 1 - Math.floor(Math.log10(halfWidth)));
  const formatFixed = (value: number) =>
    decimalCount === 0 ? formatCount(value) : value.toFixed(decimalCount);
  return [formatFixed(mean), formatFixed(halfWidth)];
}

export const formatRange = (low: number, high: number) =>
  `${formatNumber(low, 4)} to ${formatNumber(high, 4)}`;

export const formatVector = (point: number[]) =>
  `(${point.map((x) => formatNumber(x, 2)).join(", ")})`;

export function formatDuration(seconds: number): string {
  const units: [string, number][] = [
    ["day", 86400],
    ["hour", 3600],
    ["minute", 60],
  ];
  const [unit, unitSeconds] = units.find(([, sizeSeconds]) => seconds >= 2 * sizeSeconds) ?? [
    "second",
    1,
  ];
  return formatCountWithNoun(Math.max(1, Math.round(seconds / unitSeconds)), unit);
}

/** Formats an axis label: 500, 2,000, 20k, 1.5M. */
export function formatTickLabel(value: number): string {
  const magnitude = Math.abs(value);
  const formatRounded = (scaledValue: number) => String(Number(scaledValue.toPrecision(12)));
  if (magnitude >= 1e12 || (magnitude > 0 && magnitude < 1e-4))
    return Number(formatRounded(value)).toExponential().replace("e+", "e");
  if (magnitude >= 1e9) return `${formatRounded(value / 1e9)}B`;
  if (magnitude >= 1e6) return `${formatRounded(value / 1e6)}M`;
  if (magnitude >= 1e4) return `${formatRounded(value / 1e3)}k`;
  return Number.isInteger(value) ? formatCount(value) : formatRounded(value);
}

export const regretNames = {
  pseudo: "pseudo-regret",
  hindsight: "regret against the best fixed action",
  excess: "cost above the best controller's average",
};
