// Only forms use the catalogue's help text, so it is loaded with them, and not with the first
// chart.

const proseKeys = ["help", "summary", "source"];

/** The keys whose values identify an item of a list, such as a policy or a parameter. */
const identifierKeys = ["family", "kind", "key", "when", "needs"];

function getItemId(item: unknown): string {
  if (typeof item !== "object" || !item) return "";
  return identifierKeys.flatMap((key) => Reflect.get(item, key) ?? []).join(":");
}

/**
 * Replaces each string in `node` whose key is in `proseKeys` with the result of `replaceText`,
 * which receives a path such as "/policies/finite:ucb1/parameters/c/help".
 */
export function replaceProse(
  node: unknown,
  replaceText: (path: string, text: string) => string,
  parentPath = "",
): void {
  if (typeof node !== "object" || !node) return;
  for (const [key, value] of Object.entries(node)) {
    const path = `${parentPath}/${(Array.isArray(node) && getItemId(value)) || key}`;
    if (proseKeys.includes(key) && typeof value === "string")
      Reflect.set(node, key, replaceText(path, value));
    else replaceProse(value, replaceText, path);
  }
}
