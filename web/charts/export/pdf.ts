// Writes a layout as vector PDF.
import { GState, jsPDF } from "jspdf";
import * as fonts from "#generated/figure-fonts.ts";
import { decompressBase64 } from "../../engine/util/bytes.ts";
import {
  type DisplayItem,
  type Paint,
  type PathItem,
  type Segment,
  type TextItem,
  toDisplayList,
} from "./display-list.ts";
import type { Layout } from "./layout.ts";

class PdfPainter {
  private readonly opacityStates = new Map<string, GState>();

  constructor(private readonly pdf: jsPDF) {}

  paintItem(item: DisplayItem): void {
    this.pdf.saveGraphicsState();
    if (item.kind === "text") this.paintText(item);
    else if (item.kind === "path") this.paintPath(item);
    else {
      this.tracePath(item.segments);
      this.pdf.clip().discardPath();
      for (const child of item.items) this.paintItem(child);
    }
    this.pdf.restoreGraphicsState();
  }

  private tracePath(segments: Segment[]): void {
    for (const segment of segments) {
      if (segment[0] === "Z") this.pdf.close();
      else if (segment[0] === "C") {
        const [, ...coordinates] = segment;
        this.pdf.curveTo(...coordinates);
      } else this.pdf[segment[0] === "M" ? "moveTo" : "lineTo"](segment[1], segment[2]);
    }
  }

  private setPaint({ fill, stroke }: Paint): void {
    const { pdf } = this;
    const [opacity, strokeOpacity] = [fill?.opacity ?? 1, stroke?.opacity ?? 1];
    const key = `${opacity} ${strokeOpacity}`;
    const graphicsState =
      this.opacityStates.get(key) ?? new GState({ opacity, "stroke-opacity": strokeOpacity });
    this.opacityStates.set(key, graphicsState);
    if (opacity < 1 || strokeOpacity < 1) pdf.setGState(graphicsState);
    if (fill) pdf.setFillColor(fill.colour).setTextColor(fill.colour);
    if (stroke) {
      pdf
        .setDrawColor(stroke.colour)
        .setLineWidth(stroke.width)
        .setLineCap(stroke.cap)
        .setLineJoin(stroke.join)
        .setLineDashPattern(stroke.dashes, 0);
    }
  }

  private paintPath(item: PathItem): void {
    this.setPaint(item);
    this.tracePath(item.segments);
    if (item.fill && item.stroke) this.pdf.fillStroke();
    else if (item.fill) this.pdf.fill();
    else if (item.stroke) this.pdf.stroke();
    else this.pdf.discardPath();
  }

  private paintText(item: TextItem): void {
    const { pdf } = this;
    const { text, fontSize, angle } = item;
    pdf.setFont(item.fontWeight >= 600 ? "Inter-SemiBold" : "Inter-Regular").setFontSize(fontSize);
    const { metadata } = pdf.getFont();
    const missingCharacter = [...text].find(
      (character) => !metadata.characterToGlyph(character.codePointAt(0)),
    );
    if (missingCharacter)
      throw new Error(`the PDF's font has no "${missingCharacter}", in "${text}". Use SVG instead`);
    const width = fontSize * pdf.getStringUnitWidth(text);
    const offset = { start: 0, middle: width / 2, end: width }[item.anchor];
    const [x, y] = [item.x - offset * Math.cos(angle), item.y - offset * Math.sin(angle)];
    const angleDegrees = (-180 * angle) / Math.PI;
    this.setPaint(item);
    if (item.stroke) pdf.text(text, x, y, { angle: angleDegrees, renderingMode: "stroke" });
    pdf.text(text, x, y, { angle: angleDegrees, renderingMode: "fill" });
  }
}

/** Text stays selectable, in an embedded font. The same layout always gives the same bytes. */
export async function toPdf({ title, width, height, scale, nodes }: Layout): Promise<ArrayBuffer> {
  const pdf = new jsPDF({
    unit: "pt",
    format: [width, height],
    orientation: width > height ? "landscape" : "portrait",
    compress: true,
    putOnlyUsedFonts: true,
    floatPrecision: 3,
  });
  for (const [fontName, compressedFont] of [
    ["Inter-Regular", fonts.normal],
    ["Inter-SemiBold", fonts.bold],
  ] as const) {
    const bytes = decompressBase64(compressedFont);
    pdf.addFileToVFS(fontName, Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    pdf.addFont(fontName, fontName, "normal");
  }
  pdf.setProperties({ title: title.replace(/[^ -~]/g, "?"), creator: "Regret Lab" });
  pdf.setFileId("0".repeat(32)).setCreationDate("D:20000101000000+00'00'");
  const painter = new PdfPainter(pdf);
  for (const item of toDisplayList(nodes, scale)) painter.paintItem(item);
  return pdf.output("arraybuffer");
}
