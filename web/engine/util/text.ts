// Formats numbers and sentences for messages.

/** Rounds to an integer, with thousands separators: 12,345. */
export function formatCount(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatCountWithNoun(value: number, noun: string): string {
  return `${formatCount(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** Formats `value` with at least `digitCount` significant digits, and all of the integer part. */
export function formatNumber(value: number, digitCount = 3): string {
  const magnitude = Math.abs(value);
  if (magnitude === 0) return "0";
  if (magnitude < 1e-4 || magnitude >= 1e12)
    return value.toExponential(digitCount - 1).replace("e+", "e");
  return magnitude >= 10 ** digitCount - 0.5 ? formatCount(value) : value.toPrecision(digitCount);
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function toSentence(text: string): string {
  return capitalise(text) + (/[.?]$/.test(text) ? "" : ".");
}

/** Never rounds a fraction strictly between 0 and 1 to 0% or 100%. */
export function formatPercent(fraction: number): string {
  if (fraction > 0 && fraction < 0.0005) return "<0.1%";
  if (fraction < 1 && fraction > 0.9995) return ">99.9%";
  return `${(100 * fraction).toFixed(1)}%`;
}
