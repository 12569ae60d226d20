import fonts from "#generated/fonts.ts";
import styles from "#generated/styles.ts";
import { fromBase64 } from "../engine/util/bytes.ts";

let styleSheet: CSSStyleSheet | undefined;
const cssTexts = new Set([styles]);

export function addFont({
  family,
  weight,
  data,
}: {
  family: string;
  weight: string;
  data: string;
}): void {
  document.fonts.add(new FontFace(family, fromBase64(data), { weight }));
}

/** Adds a lazy module's styles, from #generated/styles/NAME.ts. */
export function addStyles(cssText: string): void {
  cssTexts.add(cssText);
  styleSheet?.replaceSync([...cssTexts].join(""));
}

/**
 * Every root shares one parsed style sheet. Fonts are added to the document, under Regret Lab's own
 * family names.
 */
export function adoptStyles(root: Document | ShadowRoot): void {
  if (!styleSheet) {
    styleSheet = new CSSStyleSheet();
    addStyles(styles);
    fonts.forEach(addFont);
  }
  root.adoptedStyleSheets = [styleSheet];
}
