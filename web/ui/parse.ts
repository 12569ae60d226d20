// Parses typed and pasted numbers, with digit grouping, decimal commas and magnitude suffixes.

const decimalPattern = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const groupedPattern = /^[-+]?[1-9]\d{0,2}([,\s_]\d{3})+$/;
const exponentsBySuffix: Record<string, number> = { k: 3, K: 3, M: 6, B: 9 };

/** Returns the trimmed text if it is not a number, so that the core reports the error. */
export function parseNumber(text: string, isInteger = false): number | string {
  let normalisedText = text.trim().replace("−", "-");
  // In "1,500" the comma groups thousands for an integer, but is ambiguous for a real number.
  if (groupedPattern.test(normalisedText))
    normalisedText = isInteger ? normalisedText.replace(/[,\s_]/g, "") : normalisedText;
  else normalisedText = normalisedText.replace(",", ".");
  normalisedText = normalisedText.replace(/^10\^/, "1e");
  // Accept the suffixes that the axes use, but not after a comma, since 1,500k is ambiguous.
  if (isInteger && !text.includes(","))
    normalisedText = normalisedText.replace(
      / ?([kKMB])$/,
      (_, character) => `e${exponentsBySuffix[character]}`,
    );
  return decimalPattern.test(normalisedText) && Number.isFinite(Number(normalisedText))
    ? Number(normalisedText)
    : text.trim();
}

/**
 * Formats multiples of 1e5 from 1e6 in magnitude as 1e9 or 2.5e7. The text parses back to `value`.
 */
export function formatNumberInput(value: number): string {
  return Math.abs(value) >= 1e6 && value % 1e5 === 0
    ? value.toExponential().replace("e+", "e")
    : String(value);
}

/**
 * Splits at spaces, line breaks, semicolons and commas. A comma between digits is a decimal mark
 * if the text has no decimal point and no item holds two commas.
 */
export function parseList(text: string): (number | string)[] {
  const splitText = (separators: RegExp) => text.split(separators).filter(Boolean);
  const items = splitText(/[\s;[\]()]+|,(?![\d])|(?<!\d),/);
  const isCommaSeparated = text.includes(".") || items.some((item) => /,.*,/.test(item));
  // "10,1" alone could be one number or two, so it stays text. "0,5" is one number.
  if (!isCommaSeparated && items.length === 1 && /^[-+]?[1-9]\d*,\d+$/.test(items[0] ?? ""))
    return items;
  return (isCommaSeparated ? splitText(/[\s;,[\]()]+/) : items).map((item) => parseNumber(item));
}

/** A hint for text with a comma that parseNumber() or parseList() finds ambiguous. */
export function getCommaHint(value: unknown): string {
  return typeof value === "string" && /\d,\d/.test(value)
    ? " That comma is ambiguous: use a point for decimals, and a space between numbers."
    : "";
}
