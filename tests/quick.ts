// The test files of `npm test -- quick`. They cover every layer, and omit the long simulations.
export const quickTestFiles = [
  "api",
  "charts",
  "cli",
  "core-layers",
  "homework",
  "lazy-loading",
  "link",
  "measures",
  "pool",
  "recent",
  "state",
  "tables",
  "text",
  "web-layers",
]
  .map((fileStem) => `tests/engine/${fileStem}.test.ts`)
  .concat("tests/browser/viewing.test.ts");
