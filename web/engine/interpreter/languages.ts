// The languages of custom policies.
export const languages = {
  javascript: { name: "JavaScript", extension: "js" },
  python: { name: "Python", extension: "py" },
};

export type Language = keyof typeof languages;

/** Returns undefined unless `code` matches the syntax of exactly one language. */
export function detectLanguage(code: string): Language | undefined {
  const isPython = /^[ \t]*(def \w+\(|class \w+(\([\w.]*\))?:)/m.test(code);
  const isJavaScript = /^[ \t]*(function\b[ \w]*\(|(const|let|var) \w+ *=)/m.test(code);
  if (isPython === isJavaScript) return undefined;
  return isPython ? "python" : "javascript";
}

export function getFileLanguage(fileName: string): Language | undefined {
  const languageNames = Object.keys(languages) as Language[];
  return languageNames.find((language) =>
    fileName.toLowerCase().endsWith(`.${languages[language].extension}`),
  );
}
