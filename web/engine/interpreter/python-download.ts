const listeners = new Set<() => void>();

/** The progress of loading Python, which all engines share. */
export const pythonDownload = {
  /** From 0 to 1 while it loads, and otherwise undefined. */
  fraction: undefined as number | undefined,

  setFraction(fraction: number | undefined): void {
    this.fraction = fraction;
    for (const listener of listeners) listener();
  },

  /** Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
};
