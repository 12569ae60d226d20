const normaliseText = (text: string) =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replaceAll("ε", "epsilon")
    .replace(/[^\p{L}\p{N}+*]+/gu, " ")
    .trim();

/**
 * The items that contain every word of `query`, best match first. `getTexts` returns an item's
 * name, and then other texts in decreasing relevance. Case, accents and punctuation are ignored.
 */
export function searchItems<Item>(
  items: Item[],
  query: string,
  getTexts: (item: Item) => string[],
): Item[] {
  const normalisedQuery = normaliseText(query);
  if (!normalisedQuery) return items;
  const removeSpaces = (text: string) => text.replaceAll(" ", "");
  const getRank = (item: Item) => {
    const texts = getTexts(item).map(normaliseText);
    const name = removeSpaces(texts[0] ?? "");
    if (name.includes(removeSpaces(normalisedQuery)))
      return name === removeSpaces(normalisedQuery)
        ? 0
        : name.startsWith(removeSpaces(normalisedQuery))
          ? 1
          : 2;
    const matchIndices = normalisedQuery
      .split(" ")
      .map((word) => texts.findIndex((text) => ` ${text}`.includes(` ${word}`)));
    return matchIndices.includes(-1) ? -1 : 3 + Math.max(...matchIndices);
  };
  return items
    .map((item) => ({ item, rank: getRank(item) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
