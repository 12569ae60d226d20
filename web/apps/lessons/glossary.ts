/** Parses lines such as "- arm: One of the actions on offer." */
export function readGlossary(text: string): Record<string, string> {
  const entries = text.matchAll(/^[-*] +([^:\r\n]+): +(.+)$/gm);
  return Object.fromEntries(
    [...entries].map(([, term = "", definition = ""]) => [
      term.replaceAll("*", "").trim(),
      definition.trim(),
    ]),
  );
}
