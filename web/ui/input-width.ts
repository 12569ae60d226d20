export const maxInputCharacters = 12;

/**
 * The style that lets an input of class `number` grow with `text`, up to `maxInputCharacters`.
 * Longer text ends in "…".
 */
export function getInputWidthStyle(text: string | number) {
  return { "--characters": Math.min(maxInputCharacters, String(text).length) };
}
