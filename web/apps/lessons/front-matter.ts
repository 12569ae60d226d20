/** The 1-based line number of `offset`. */
export const getLineNumber = (text: string, offset: number) =>
  text.slice(0, offset).split("\n").length;

/** `text` has Unix line ends and no byte-order mark, and `body` is its part after the front matter. */
export function parseFrontMatter(source: string) {
  const text = source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const [frontMatter = ""] = /^\s*--- *\n.*?\n--- *(?:\n|$)/s.exec(text) ?? [];
  const getField = (key: string) => {
    const match = new RegExp(`^${key}: *(\\S.*)$`, "im").exec(frontMatter);
    const value = match?.[1]?.trim().replace(/^(["'])(.*)\1$/, "$2");
    return { value, line: getLineNumber(frontMatter, match?.index ?? 0) };
  };
  // Parses a YAML list: "a, b" with or without square brackets, or a line "- a" for each item.
  const getList = (key: string) => {
    const [, inlineList = "", blockList = ""] =
      new RegExp(`^${key}:(.*)((?:\\n(?: *- .*| *#.*| +\\S.*|))*)$`, "im").exec(frontMatter) ?? [];
    return `${inlineList}${blockList}`
      .replace(/(^|\s)#.*/g, "")
      .split(/[\n,[\]]/)
      .map((item) => item.replace(/^\s*- |["']/g, "").trim())
      .filter(Boolean);
  };
  return { text, body: text.slice(frontMatter.length), field: getField, list: getList };
}

const publicKeyPattern = /^(title|topic|question|order):/i;

/**
 * Returns the published form of `source`: without comments, and with only the front matter keys
 * that match `publicKeyPattern`.
 */
export function removePrivateText(source: string): string {
  const { text, body } = parseFrontMatter(removeComments(source));
  const lines = text.slice(0, text.length - body.length).split("\n");
  const publicLines = lines.filter((line) => publicKeyPattern.test(line));
  return publicLines.length > 0 ? `---\n${publicLines.join("\n")}\n---\n${body}` : body;
}

/** Removes HTML comments, so that they are neither shown nor shared. Line numbers are preserved. */
export function removeComments(text: string): string {
  return text.replace(/^(```+).*?(?:^\1|$(?!.))|`[^`\n]*`|<!--.*?(?:-->|$(?!.))/gms, (match) =>
    match.startsWith("<") ? match.replace(/[^\n]/g, "") : match,
  );
}
