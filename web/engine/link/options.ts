// A figure's options. Attributes, URLs and lessons all use the same syntax for them.

export const chartNames = {
  compare: "Compare",
  chart: "The chart alone",
  watch: "Watch one run",
  play: "Play it yourself",
  counts: "Wins and losses",
};

/** The controls that an author can enable for students. */
export const controlNames = {
  environment: "Environment",
  policies: "Policies",
  simulation: "Horizon, runs and seed",
  view: "Chart options",
  truth: "True means",
};

export type ChartName = keyof typeof chartNames;
export type ControlName = keyof typeof controlNames;

export interface FigureOptions {
  charts: ChartName[];
  controls: ControlName[];
  /** "auto" starts when the figure comes into view. */
  start: "auto" | "click";
  theme: "auto" | "light" | "dark";
}

export const defaultOptions: FigureOptions = {
  charts: ["compare"],
  controls: ["view", "truth"],
  start: "auto",
  theme: "auto",
};

export const optionKeys = Object.keys(defaultOptions) as (keyof FigureOptions)[];

function parseChoice<T extends string>(key: string, value: string, allowedValues: T[]): T {
  const match = allowedValues.find((name) => name === value);
  if (match) return match;
  throw new Error(
    `${key} has the unknown value "${value.slice(0, 60)}"; use ${allowedValues.map((name) => `"${name}"`).join(", ")}`,
  );
}

/**
 * `getValue` returns an option's values, as a list or as text; null or undefined selects the
 * default.
 */
export function readOptions(getValue: (key: keyof FigureOptions) => unknown): FigureOptions {
  const readTokens = (key: keyof FigureOptions) =>
    String(getValue(key) ?? defaultOptions[key])
      .split(/[\s,]+/)
      .filter(Boolean);
  const readList = <T extends string>(key: keyof FigureOptions, displayNames: Record<T, string>) =>
    [...new Set(readTokens(key))].map((token) =>
      parseChoice(key, token, Object.keys(displayNames) as T[]),
    );
  const charts = readList("charts", chartNames);
  if (charts.length === 0) throw new Error("charts must name at least one chart");
  return {
    charts,
    controls: readList("controls", controlNames),
    start: parseChoice("start", readTokens("start").join(" "), ["auto", "click"]),
    theme: parseChoice("theme", readTokens("theme").join(" "), ["auto", "light", "dark"]),
  };
}

/** Returns [key, space-separated values] pairs. */
export function writeOptions(options: FigureOptions): [string, string][] {
  return optionKeys.map((key) => [key, [options[key]].flat().join(" ")]);
}

/**
 * The options in an assignment's link, which opens as a figure and, in a frame, may ask for
 * confirmation before a reload.
 */
export const exerciseOptions: FigureOptions = { ...defaultOptions, controls: ["policies"] };
