// Runs inside QuickJS. Code may read an undefined parameter, in order to apply its own default.
// That is an error only if a defined parameter with a similar name is never read.

/** For each parameter, the keys in the code that the core found to be similar to its name. */
export type Misspellings = Record<string, string[]>;

export function trackParameterReads(
  values: Record<string, number>,
  misspellings: Misspellings,
  logMessage: (text: string) => void,
) {
  const unreadKeys = new Set(Object.keys(values));
  const unknownKeys = new Set<string>();
  let uncheckedKeys: string[] = [];
  return {
    parameters: new Proxy(values, {
      get(_, key: string) {
        if (key in values) unreadKeys.delete(key);
        else if (typeof key === "string" && key !== "toJSON" && !unknownKeys.has(key)) {
          unknownKeys.add(key);
          uncheckedKeys.push(key);
          logMessage(`parameters.${key} is undefined, since no parameter has that name.`);
        }
        return values[key];
      },
    }),

    /**
     * Throws if an unknown key looks like a misspelling of an unread one. Call it after each round.
     */
    check(): void {
      if (uncheckedKeys.length === 0) return;
      for (const key of uncheckedKeys) {
        const similarKey = [...unreadKeys].find((name) => misspellings[name]?.includes(key));
        if (similarKey)
          throw `the code reads parameters.${key}, but the parameter is named ${similarKey}`;
      }
      uncheckedKeys = [];
    },
  };
}
