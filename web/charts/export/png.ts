// Writes a layout as PNG, by painting it on a canvas. An SVG image would be simpler to rasterise,
// but no event signals when its embedded fonts have loaded, and until then its text is invisible.
import fonts from "#generated/fonts.ts";
import { type DisplayItem, type Paint, type Segment, toDisplayList } from "./display-list.ts";
import type { Layout } from "./layout.ts";
import { fontFamily } from "./svg.ts";

const dotsPerInch = 300;
// The largest canvas that Safari supports on a phone.
const maxPixels = 2 ** 24;

function toPath2D(segments: Segment[], isCrisp = false): Path2D {
  const commands = segments.map(
    ([command, ...coordinates]) =>
      command + (isCrisp ? coordinates.map(Math.round) : coordinates).join(" "),
  );
  return new Path2D(commands.join(""));
}

/** Sets up `context` for the fill or the stroke of `paint`. Returns false if `paint` has none. */
function setPaint(
  context: CanvasRenderingContext2D,
  paint: Paint,
  paintKind: keyof Paint,
): boolean {
  const { colour, opacity } = paint[paintKind] ?? {};
  if (!colour) return false;
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, globalAlpha: opacity });
  if (paint.stroke) {
    const { width, cap, join, dashes } = paint.stroke;
    Object.assign(context, { lineWidth: width, lineCap: cap, lineJoin: join, miterLimit: 4 });
    context.setLineDash(dashes);
  }
  return true;
}

function paintItem(context: CanvasRenderingContext2D, item: DisplayItem): void {
  context.save();
  if (item.kind === "clip") {
    context.clip(toPath2D(item.segments));
    for (const child of item.items) paintItem(context, child);
  } else if (item.kind === "path") {
    const path = toPath2D(item.segments, item.isCrisp);
    if (setPaint(context, item, "fill")) context.fill(path);
    if (setPaint(context, item, "stroke")) context.stroke(path);
  } else {
    context.translate(item.x, item.y);
    context.rotate(item.angle);
    context.font = `${item.fontWeight} ${item.fontSize}px ${fontFamily}`;
    context.textAlign = ({ start: "left", middle: "center", end: "right" } as const)[item.anchor];
    if (setPaint(context, item, "stroke")) context.strokeText(item.text, 0, 0);
    if (setPaint(context, item, "fill")) context.fillText(item.text, 0, 0);
  }
  context.restore();
}

/** Creates the pHYs chunk, from which a word processor computes the image's physical size. */
function createDensityChunk(): Uint8Array<ArrayBuffer> {
  const bytes = Uint8Array.of(
    0,
    0,
    0,
    9,
    ...new TextEncoder().encode("pHYs"),
    ...Array(13).fill(0),
  );
  const dataView = new DataView(bytes.buffer);
  for (const offset of [8, 12]) dataView.setUint32(offset, Math.round(dotsPerInch / 0.0254));
  bytes[16] = 1;
  let crc = -1;
  for (const byte of bytes.subarray(4, 17)) {
    crc ^= byte;
    for (let bitIndex = 0; bitIndex < 8; bitIndex++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  dataView.setInt32(17, ~crc);
  return bytes;
}

/**
 * Renders at 300 dpi, or at three times the screen resolution for an on-screen copy. Needs a
 * browser.
 */
export async function toPng(layout: Layout): Promise<Blob> {
  const pixelsPerUnit = layout.pageSetup.isScreen ? 3 : dotsPerInch / 72;
  const [width = 0, height = 0] = [layout.width, layout.height].map((side) =>
    Math.round(pixelsPerUnit * side),
  );
  if (!layout.pageSetup.isScreen && width * height > maxPixels)
    throw new Error(`a PNG of ${width} by ${height} pixels is too large. Use PDF or SVG`);
  // adoptStyles() has added `fonts` to the document.
  await Promise.all(fonts.map(({ family }) => document.fonts.load(`1em '${family}'`)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  if (!context)
    throw new Error(
      `A canvas of width ${width}, height ${height} could not be created; use PDF or SVG`,
    );
  // Rounding may add a fraction of a pixel, which the background must still cover.
  const zoomFactor = Math.max(width / layout.width, height / layout.height);
  for (const item of toDisplayList(layout.nodes, zoomFactor * layout.scale))
    paintItem(context, item);
  const pngBlob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!pngBlob)
    throw new Error(`PNG encoding failed at width ${width}, height ${height}; use PDF or SVG`);
  // Insert the chunk after the 33 bytes of signature and header.
  return new Blob([pngBlob.slice(0, 33), createDensityChunk(), pngBlob.slice(33)], {
    type: pngBlob.type,
  });
}
