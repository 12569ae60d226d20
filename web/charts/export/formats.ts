// Writers of the formats that need no browser. Each loads on demand.
import type { ExportFigure } from "../figure/figure.ts";
import { layOutFigure } from "./layout.ts";
import type { PageSetup } from "./page-setup.ts";
import { toSvg } from "./svg.ts";

export type Writer = (figure: ExportFigure, pageSetup: PageSetup) => Promise<Blob>;

/** Keyed by file extension. A writer rejects with a SizeError if the figure does not fit. */
export const writers = {
  svg: async (figure, pageSetup) =>
    new Blob([toSvg(layOutFigure(figure, pageSetup))], { type: "image/svg+xml" }),
  async pdf(figure, pageSetup) {
    const layout = layOutFigure(figure, pageSetup);
    const { toPdf } = await import("./pdf.ts");
    return new Blob([await toPdf(layout)], { type: "application/pdf" });
  },
  async tex(figure, pageSetup) {
    const { toPgfplots } = await import("./pgfplots.ts");
    return new Blob([toPgfplots(figure, pageSetup)], { type: "text/x-tex" });
  },
  async csv(figure) {
    const { toPlottedCsv } = await import("./plotted-csv.ts");
    // The byte-order mark tells a spreadsheet that labels such as ε-greedy are UTF-8.
    return new Blob(["\ufeff", toPlottedCsv(figure)], { type: "text/csv" });
  },
} satisfies Record<string, Writer>;
