// Series are distinguished by colour and symbol, and beyond eight also by dash pattern.

const symbolPaths = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-3.6-3.6h7.2v7.2h-7.2z",
  "M0-5 4.8 3.6h-9.6z",
  "M0-5.2 4.6 0 0 5.2-4.6 0z",
  "M0 5 4.8-3.6h-9.6z",
  "M-1.6-4.8h3.2v3.2h3.2v3.2H1.6v3.2h-3.2V1.6h-3.2v-3.2h3.2z",
  "M0-5.4 1.6-1.8l3.8.3-2.8 2.6.8 3.8L0 3l-3.4 1.9.8-3.8-2.8-2.6 3.8-.3z",
  "M-4.4-4.2h8.8L1.2 0l3.2 4.2h-8.8L-1.2 0z",
];
const dashPatterns = [undefined, "7 3", "2 3", "9 3 2 3", "12 4", "4 4", "1 5", "10 3 2 3 2 3"];

export const boundStyle = { colour: "var(--muted)", dash: "5 4" };

export function getSeriesStyle(seriesIndex: number) {
  const cycleIndex = Math.floor(seriesIndex / symbolPaths.length);
  return {
    colour: `var(--series-${seriesIndex % symbolPaths.length})`,
    symbol: symbolPaths[(seriesIndex + cycleIndex) % symbolPaths.length] ?? "",
    dash: dashPatterns[cycleIndex % dashPatterns.length],
  };
}
