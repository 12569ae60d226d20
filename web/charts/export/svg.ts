import fonts from "#generated/fonts.ts";
import type { Layout, SvgNode } from "./layout.ts";

export const fontFamily = `${fonts.map(({ family }) => `'${family}'`)},Inter,Helvetica,Arial,sans-serif`;

// XML cannot contain most control characters or unpaired surrogates.
const escapeXml = (text: string) =>
  text
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ")
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const formatAttribute = (value: string | number) =>
  typeof value === "number" ? String(Number(value.toFixed(3))) : value;

export function serialiseNode(node: SvgNode | string): string {
  if (typeof node === "string") return escapeXml(node);
  const { tag, attributes, children } = node;
  const attributeTexts = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escapeXml(formatAttribute(value))}"`,
  );
  const content = children.map(serialiseNode).join("");
  return `<${tag}${attributeTexts.join("")}${content ? `>${content}</${tag}>` : "/>"}`;
}

/** Embeds the page's fonts, for the programs that support them. */
export function toSvg({ pageSetup, title, width, height, scale, nodes }: Layout): string {
  const unit = pageSetup.isScreen ? "" : "pt";
  const fontFaceRules = fonts.map(
    ({ family, weight, data }) =>
      `@font-face{font-family:'${family}';font-weight:${weight};src:url(data:font/woff2;base64,${data})}`,
  );
  return serialiseNode({
    tag: "svg",
    attributes: {
      xmlns: "http://www.w3.org/2000/svg",
      width: formatAttribute(width) + unit,
      height: formatAttribute(height) + unit,
      viewBox: `0 0 ${formatAttribute(width / scale)} ${formatAttribute(height / scale)}`,
      "font-family": fontFamily,
      role: "img",
    },
    children: [
      { tag: "title", attributes: {}, children: [title] },
      ...nodes,
      { tag: "style", attributes: {}, children: fontFaceRules },
    ],
  });
}
