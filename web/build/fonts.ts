// The page makes no requests for fonts, so it embeds subsets with only the glyphs that it uses.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { compressToBase64, computeCached, writeIfChanged } from "./files.ts";
import { registerModuleSources } from "./notices.ts";

const require = createRequire(import.meta.url);
const subsetFont: (
  font: Buffer,
  text: string,
  options: object,
) => Promise<Buffer> = require("subset-font");

const getCodePointRange = (firstCodePoint: number, lastCodePoint: number) =>
  String.fromCodePoint(
    ...Array.from(
      { length: lastCodePoint - firstCodePoint + 1 },
      (_, offset) => firstCodePoint + offset,
    ),
  );

/** Browsers render a single letter in a formula with Unicode's mathematical italic code points. */
function toMathItalic(letter: string): string {
  const codePoint = letter.codePointAt(0) ?? 0;
  if (letter === "h") return "ℎ";
  if (/[A-Z]/.test(letter)) return String.fromCodePoint(0x1d434 + codePoint - 0x41);
  if (/[a-z]/.test(letter)) return String.fromCodePoint(0x1d44e + codePoint - 0x61);
  if (/[α-ω]/.test(letter)) return String.fromCodePoint(0x1d6fc + codePoint - 0x3b1);
  return { ϵ: "𝜖", ϕ: "𝜙", "∂": "𝜕" }[letter] ?? "";
}

/**
 * Returns the subset as base64. Subsetting is slow and its inputs seldom change, so it is cached.
 */
function createFontSubset(fontPath: string, text: string, options: object = {}): Promise<string> {
  const fontBytes = readFileSync(require.resolve(fontPath));
  const characters = [...new Set(text)].sort().join("");
  return computeCached("fonts", [fontPath, fontBytes.length, characters, options], async () => {
    const subsetOptions = { targetFormat: "woff2", noHinting: true, ...options };
    return (await subsetFont(fontBytes, characters, subsetOptions)).toString("base64");
  });
}

/** A maths font with the glyphs of the formulas in this HTML. */
export async function createMathFont(family: string, html: string) {
  const fontPath = "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2";
  const text = [...html.matchAll(/<math.*?<\/math>/gs)].join("").replace(/<[^>]*>/g, "");
  const italicText = [...text].map(toMathItalic).join("");
  return {
    family,
    weight: "400",
    data: await createFontSubset(fontPath, `${text}${italicText}√\u0302<>`, {
      noLayoutClosure: true,
    }),
  };
}

export async function subsetFonts() {
  const getInterPath = (script: string) =>
    `@fontsource-variable/inter/files/inter-${script}-wght-normal.woff2`;
  const variableFontOptions = {
    variationAxes: { wght: { min: 400, max: 700 } },
    keepFeatures: ["kern", "tnum", "mark", "ccmp"],
  };
  return [
    {
      family: "Regret Lab Sans",
      weight: "400 700",
      data: await createFontSubset(
        getInterPath("latin"),
        `${getCodePointRange(0x20, 0x7e)}${getCodePointRange(0xa0, 0xff)}–—‘’“”…−↑↓`,
        variableFontOptions,
      ),
    },
    {
      family: "Regret Lab Greek",
      weight: "400 700",
      data: await createFontSubset(
        getInterPath("greek"),
        getCodePointRange(0x3b1, 0x3c9),
        variableFontOptions,
      ),
    },
  ];
}

/**
 * Writes the maths font for lessons: Latin and Greek letters, mathematical alphabets, operators,
 * arrows and brackets.
 */
export async function writeLessonFont(): Promise<void> {
  const codePointRanges = [
    [0x20, 0x7e],
    [0x300, 0x308],
    [0x391, 0x3c9],
    [0x2190, 0x2194],
    [0x2200, 0x222b],
    [0x2295, 0x2299],
    [0x2308, 0x230b],
    [0x1d400, 0x1d467],
    [0x1d49c, 0x1d4b5],
    [0x1d538, 0x1d550],
  ] as const;
  const symbols =
    "¬¯°±·×÷ˆˉ˜ϑϕϵ‖†…′″‾⃗ℂℋℐℒℓℕℙℚℛℝℤℬℰℱℳ↦⇒⇐⇔∼≃≈≍≔≜≠≡≤≥≪≫≲≳≺≻⊂⊃⊆⊇⊤⊥⋀⋁⋂⋃⋅⋆⋮⋯⋱⌈⏞⏟⟨⟩⟶⟹⟺⪯⪰𝟏𝟙";
  const characters =
    codePointRanges
      .map(([firstCodePoint, lastCodePoint]) => getCodePointRange(firstCodePoint, lastCodePoint))
      .join("") + symbols;
  const font = await createMathFont(
    "Regret Lab Lesson Math",
    `<math>${characters.replace(/[<>]/g, "")}</math>`,
  );
  writeIfChanged(
    "build/generated/lesson-font.ts",
    `export const font = ${JSON.stringify(font)};\n`,
  );
  registerModuleSources("lesson-font", ["node_modules/@fontsource/stix-two-math"]);
}

/** For PDF export: Latin, Greek, Cyrillic and common symbols, as compressed TrueType. */
export async function writeFigureFonts(): Promise<void> {
  const codePointRanges = [
    [0x20, 0x7e],
    [0xa0, 0x17f],
    [0x218, 0x21b],
    [0x386, 0x3ce],
    [0x400, 0x45f],
    [0x490, 0x491],
    [0x1ea0, 0x1ef9],
    [0x2010, 0x2044],
    [0x2070, 0x209c],
    [0x2190, 0x2195],
    [0x2202, 0x2265],
  ] as const;
  const characters = `${codePointRanges.map(([firstCodePoint, lastCodePoint]) => getCodePointRange(firstCodePoint, lastCodePoint)).join("")}ƠơƯưϑϕϵ€ℓ●○✓`;
  const encodeFont = async (weight: string) => {
    const options = { targetFormat: "sfnt", keepFeatures: [], noLayoutClosure: true };
    const fontBase64 = await createFontSubset(
      `inter-ui/web/Inter-${weight}.woff2`,
      characters,
      options,
    );
    return JSON.stringify(compressToBase64(Buffer.from(fontBase64, "base64")));
  };
  writeIfChanged(
    "build/generated/figure-fonts.ts",
    `export const normal: string = ${await encodeFont("Regular")};\nexport const bold: string = ${await encodeFont("SemiBold")};\n`,
  );
  registerModuleSources("figure-fonts", ["node_modules/inter-ui"]);
}
