// The size and palette of an exported figure.
import { dark, light } from "#generated/colours.ts";

export const palettes = {
  light: { title: "Colour", colours: light },
  dark: { title: "Colour, on dark", colours: dark },
  // Adjacent series differ in lightness, and each has its own dash pattern and symbol.
  print: {
    title: "Print, safe in greyscale",
    colours: {
      ...light,
      ink: "#000000",
      muted: "#333333",
      line: "#e0e0e0",
      edge: "#666666",
      "series-0": "#002b5c",
      "series-1": "#e07b00",
      "series-2": "#007a56",
      "series-3": "#d98fbf",
      "series-4": "#5c3d00",
      "series-5": "#8672e0",
      "series-6": "#5cb3e6",
      "series-7": "#555555",
    } as Record<string, string>,
  },
};

export type Palette = keyof typeof palettes;

/** Dash pattern of each series in print, in units of its line width. */
export const printDashes = [
  [],
  [3, 2],
  [0.1, 2],
  [4, 2, 0.1, 2],
  [6, 2.5],
  [1.5, 2],
  [0.1, 3.5],
  [4, 2, 0.1, 2, 0.1, 2],
];

/** Lengths are in points, at 72 to the inch; or in pixels, for a copy of the screen. */
export interface PageSetup {
  width: number;
  height: number;
  typeSize: number;
  hasHeading: boolean;
  palette: Palette;
  /** If true, `width` and `height` are the chart's, and the heading and legend add to them. */
  isScreen?: boolean;
}

export const pointsPerUnit = { cm: 72 / 2.54, mm: 72 / 25.4, in: 72 };
export type Unit = keyof typeof pointsPerUnit;

const createPreset = (
  widthCm: number,
  heightCm: number,
  typeSize: number,
  hasHeading: boolean,
) => ({
  width: widthCm * pointsPerUnit.cm,
  height: heightCm * pointsPerUnit.cm,
  typeSize,
  hasHeading,
});

export const presets = {
  column: { title: "A paper's column", ...createPreset(8.5, 6, 8, false) },
  page: { title: "A paper's full width", ...createPreset(17, 8, 9, false) },
  slide: { title: "A slide", ...createPreset(25.4, 14.3, 16, true) },
};

/** The figure cannot be drawn at this size. `minHeight`, if set, is the height at which it fits. */
export class SizeError extends Error {
  constructor(
    message: string,
    readonly minHeight?: number,
  ) {
    super(message);
  }
}

/** Formats as "8.5 cm (3.35 in)", rounded up. */
export function formatPageLength(points: number): string {
  const formatRoundedUp = (unit: Unit) =>
    `${Math.ceil((10 * points) / pointsPerUnit[unit] - 1e-9) / 10} ${unit}`;
  return `${formatRoundedUp("cm")} (${formatRoundedUp("in")})`;
}

const [minLengthPoints, maxLengthPoints] = [2 * pointsPerUnit.cm, 120 * pointsPerUnit.cm];
const fontSizeRange = [4, 72] as const;
/** Minimum figure width, in ems. */
export const minWidthEms = 16;

export function validatePageSetup({ width, height, typeSize }: PageSetup): void {
  for (const [name, length] of Object.entries({ width, height })) {
    if (!(length >= minLengthPoints && length <= maxLengthPoints))
      throw new SizeError(
        `The ${name} must be from ${formatPageLength(minLengthPoints)} to ${formatPageLength(maxLengthPoints)}.`,
      );
  }
  if (!(typeSize >= fontSizeRange[0] && typeSize <= fontSizeRange[1]))
    throw new SizeError(`The type size must be from ${fontSizeRange.join(" to ")} points.`);
  if (width < minWidthEms * typeSize) {
    throw new SizeError(
      `With ${typeSize} pt type, the width must be at least ${formatPageLength(minWidthEms * typeSize)}.`,
    );
  }
}

/** Parses "8.5x6cm", "3.3 × 2.4 in" or "85mm x 60mm". */
export function parseSize(text: string): Pick<PageSetup, "width" | "height"> | undefined {
  const lengthPattern = String.raw`(\d+(?:[.,]\d*)?|\.\d+)\s*(cm|mm|in)`;
  const match = new RegExp(`^${lengthPattern}?\\s*[x×]\\s*${lengthPattern}$`).exec(
    text.trim().toLowerCase(),
  );
  if (!match) return undefined;
  const [, widthText = "", widthUnit, heightText = "", unit = ""] = match;
  const toPoints = (lengthText: string, unitName: string) =>
    Number(lengthText.replace(",", ".")) * pointsPerUnit[unitName as Unit];
  return { width: toPoints(widthText, widthUnit ?? unit), height: toPoints(heightText, unit) };
}
