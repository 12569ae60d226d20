// Estimates the width of text in ems from its characters, since there may be no DOM to measure it.

const characterWidthsEms: [RegExp, number][] = [
  [/[ijlI.,:;'|! ]/, 0.27],
  [/[frt()[\]/-]/, 0.37],
  // The ellipsis is escaped, since one non-Latin-1 character doubles the memory of the whole
  // script.
  [/[mwMW@%\u2026]/, 0.85],
  [/[\p{Lu}\d+=<>]/u, 0.64],
  // East Asian scripts and emoji.
  [/[\u{2600}-\u{10ffff}]/u, 1],
];

const getCharacterWidth = (character: string) =>
  characterWidthsEms.find(([pattern]) => pattern.test(character))?.[1] ?? 0.56;

const splitCharacters = (text: string) => text.matchAll(/\P{M}\p{M}*/gu);

export const estimateWidthEms = (text: string) =>
  [...splitCharacters(text)].reduce((sum, [character]) => sum + getCharacterWidth(character), 0);

/**
 * Truncates `text` to `maxEms` with an ellipsis. Combining marks stay with their base characters.
 */
export function truncateText(text: string, maxEms: number): string {
  let [width, cutIndex] = [0, 0];
  for (const { 0: character, index } of splitCharacters(text)) {
    if (width + getCharacterWidth("…") <= maxEms) cutIndex = index;
    width += getCharacterWidth(character);
    if (width > maxEms) return `${text.slice(0, cutIndex).trimEnd()}…`;
  }
  return text;
}
