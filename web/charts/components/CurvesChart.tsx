import { useMemo } from "preact/hooks";
import { createCurvesFigure } from "../figure/figure.ts";
import type { Curves } from "../plots/curves.ts";
import { FigureChart } from "./FigureChart.tsx";

export function CurvesChart({ curves, summary }: { curves: Curves; summary: string }) {
  return (
    <FigureChart figure={useMemo(() => createCurvesFigure(curves, summary), [curves, summary])} />
  );
}
