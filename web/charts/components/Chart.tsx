import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Drawing, Viewport } from "../drawing/plot.ts";
import { useViewport } from "../drawing/use-viewport.ts";
import type { Table } from "../figure/figure.ts";
import { ChartMenu, type ExportActions } from "./ChartMenu.tsx";
import { DataTable } from "./DataTable.tsx";

export type { Drawing, Viewport };

interface Props extends ExportActions {
  /** A pure function, called again whenever `draw` or the viewport changes. */
  draw(viewport: Viewport): Drawing;
  /** Text alternative for screen readers. */
  summary: string;
  /** Returns the chart's data as text. */
  getTable(): Table;
  /** If true, the style sheet sets the chart's height, unless the drawing needs more. */
  tall?: boolean;
  /** On a slide: the chart's flex weight in the column's height, relative to the other charts. */
  weight?: number;
  renderOverlay?(drawing: Drawing): ComponentChildren;
}

/**
 * A list of class `legend` directly before the chart, or between it and the next chart, is exported
 * with it.
 */
export function Chart({
  draw,
  summary,
  getTable,
  tall,
  weight,
  renderOverlay,
  ...exportActions
}: Props) {
  const containerRef = useRef<HTMLDivElement>(null);
  const viewport = useViewport(containerRef, tall);
  const [hasTable, setHasTable] = useState(false);
  const drawing = useMemo(() => viewport && draw(viewport), [draw, viewport]);
  const extraHeight = tall && viewport && drawing ? drawing.height - viewport.height : 0;
  return (
    <div class="chart-figure" style={{ "--weight": weight }}>
      <div
        class={tall ? "chart tall" : "chart"}
        style={{ "--extra": `${extraHeight}px` }}
        ref={containerRef}
      >
        <div class="ruler" />
        <div role="img" aria-label={summary}>
          {drawing?.svg}
        </div>
        {drawing && renderOverlay?.(drawing)}
      </div>
      <ChartMenu
        {...exportActions}
        draw={draw}
        drawing={drawing}
        hasTable={hasTable}
        onTable={setHasTable}
      />
      {hasTable && <DataTable {...getTable()} />}
    </div>
  );
}
