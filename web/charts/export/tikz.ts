// Writes display items as TikZ. The origin is the figure's top left corner, so y is negated.
import type { DisplayItem, Paint, PathItem, Segment, TextItem } from "./display-list.ts";
import { escapeTex } from "./tex-text.ts";

/** TeX takes time quadratic in the length of one path, so longer ones are split. */
const maxSubpaths = 40;

const formatDecimal = (value: number) => String(Number(value.toFixed(3)));
export const formatLength = (points: number) => `${formatDecimal(points)}bp`;
export const formatPoint = (x: number, y: number) => `(${formatLength(x)},${formatLength(-y)})`;
export const formatFont = (fontSize: number) =>
  `\\fontsize{${formatDecimal(fontSize)}}{${formatDecimal(1.2 * fontSize)}}\\selectfont`;

function formatSegment(segment: Segment): string {
  if (segment[0] === "Z") return "-- cycle";
  if (segment[0] !== "C")
    return (segment[0] === "L" ? "-- " : "") + formatPoint(segment[1], segment[2]);
  const [, x1, y1, x2, y2, x, y] = segment;
  return `.. controls ${formatPoint(x1, y1)} and ${formatPoint(x2, y2)} .. ${formatPoint(x, y)}`;
}

/** Uses PGF's basic layer, which makes plot marks fast. */
function formatPgfSegment([command, ...coordinates]: Segment): string {
  const points = coordinates.flatMap((x, index) =>
    index % 2 === 0
      ? `{\\pgfqpoint{${formatLength(x)}}{${formatLength(-(coordinates[index + 1] ?? 0))}}}`
      : [],
  );
  const operatorName = { M: "moveto", L: "lineto", C: "curveto", Z: "close" }[command];
  return `\\pgfpath${operatorName}${points.join("")}`;
}

export class TikzWriter {
  private readonly usedColours = new Map<string, string>();
  private readonly plotMarks = new Map<string, string>();

  /** `palette` maps each colour's name to its value, such as "#1a2b3c". */
  constructor(private readonly palette: Record<string, string>) {}

  /** Definitions of the colours and plot marks used so far. */
  getDefinitions(): string[] {
    return [
      ...[...this.usedColours].map(
        ([name, value]) => `\\definecolor{${name}}{HTML}{${value.slice(1).toUpperCase()}}`,
      ),
      ...[...this.plotMarks].map(([code, name]) => `\\pgfdeclareplotmark{${name}}{${code}}`),
    ];
  }

  formatColour(value = ""): string {
    const paletteNames = Object.keys(this.palette).filter((name) => this.palette[name] === value);
    const name = `rl-${paletteNames.find((candidate) => candidate.startsWith("series")) ?? paletteNames[0] ?? value.slice(1)}`;
    this.usedColours.set(name, value);
    return name;
  }

  formatPaint({ fill, stroke }: Paint): string {
    const dashes = stroke?.dashes.map(
      (length, index) => `${index % 2 === 0 ? "on" : "off"} ${formatLength(length)}`,
    );
    return [
      fill && `fill=${this.formatColour(fill.colour)}`,
      fill && fill.opacity < 1 && `fill opacity=${formatDecimal(fill.opacity)}`,
      `draw=${stroke ? this.formatColour(stroke.colour) : "none"}`,
      stroke && `line width=${formatLength(stroke.width)}`,
      stroke && stroke.opacity < 1 && `draw opacity=${formatDecimal(stroke.opacity)}`,
      stroke?.cap === "round" && "line cap=round",
      stroke?.join === "round" && "line join=round",
      dashes?.length && `dash pattern=${dashes.join(" ")}`,
    ]
      .filter(Boolean)
      .join(", ");
  }

  /** The plot options that put `item`, a path around the origin, at each point. */
  formatPlotMark(item: PathItem): string {
    const paintOperation = `${item.fill ? "fill" : ""}${item.stroke ? "stroke" : ""}`;
    const code = `${item.segments.map(formatPgfSegment).join("")}\\pgfusepathq${paintOperation}`;
    const name = this.plotMarks.get(code) ?? `rl-mark-${this.plotMarks.size}`;
    this.plotMarks.set(code, name);
    return `mark=${name}, mark options={solid, ${this.formatPaint(item)}}`;
  }

  formatItems(items: DisplayItem[]): string[] {
    return items.flatMap((item) => {
      if (item.kind === "text") return this.formatText(item);
      if (item.kind === "path") return this.formatPath(item);
      const clipCommand = `\\clip ${item.segments.map(formatSegment).join(" ")};`;
      return ["\\begin{scope}", clipCommand, ...this.formatItems(item.items), "\\end{scope}"];
    });
  }

  private formatPath(item: PathItem): string[] {
    const chunks: string[][] = [];
    let subpathCount = 0;
    for (const segment of item.segments) {
      if (segment[0] === "M" && subpathCount++ % maxSubpaths === 0) chunks.push([]);
      chunks.at(-1)?.push(formatSegment(segment));
    }
    return chunks.map((chunk) => `\\path[${this.formatPaint(item)}] ${chunk.join(" ")};`);
  }

  private formatText({ text, x, y, anchor, fontSize, fontWeight, angle, fill }: TextItem): string {
    const options = [
      `anchor=${{ start: "base west", middle: "base", end: "base east" }[anchor]}`,
      "inner sep=0pt",
      ...(angle ? [`rotate=${formatDecimal((-180 * angle) / Math.PI)}`] : []),
      `text=${this.formatColour(fill?.colour)}`,
      `font=${formatFont(fontSize)}${fontWeight >= 600 ? "\\bfseries" : ""}`,
    ];
    return `\\node[${options.join(", ")}] at ${formatPoint(x, y)} {${escapeTex(text)}};`;
  }
}
