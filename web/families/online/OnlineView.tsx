import { useCallback } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { Legend } from "../../charts/components/Legend.tsx";
import { drawDescent } from "../../charts/diagrams/descent.ts";
import {
  dotSymbol,
  type Point,
  truthSymbol,
  unitCircle,
  unitSquare,
} from "../../charts/diagrams/plane.ts";
import { BoundSwatch } from "../../charts/figure/Swatch.tsx";
import { formatCount, formatNumber, formatVector } from "../../ui/format.ts";
import { BoundTerms } from "../shared/BoundTerms.tsx";
import { Column } from "../shared/Column.tsx";
import type { ViewProps } from "../shared/page.ts";

const toPoint = ([x = 0, y = 0]: number[]): Point => [x, y];

export function OnlineView({ frame, colour }: ViewProps<FrameOf<"online">>) {
  const { round, set, point, loss, next, best, paid, primaryTotal, rounds, across, up, terms } =
    frame;
  const drawChart = useCallback(
    (viewport: Viewport) =>
      drawDescent(
        {
          outline: set === "ball" ? unitCircle : unitSquare,
          path: across.map((x, index) => [x, up[index] ?? 0]),
          played: toPoint(point),
          loss: toPoint(loss),
          best: toPoint(best),
          colour,
        },
        viewport,
      ),
    [frame, colour],
  );
  const isLowDimensional = point.length <= 4;
  return (
    <>
      <p class="story">
        Round {formatCount(round)} plays{" "}
        <b>{isLowDimensional ? formatVector(point) : "the marked point"}</b>
        {isLowDimensional && ` against y = ${formatVector(loss)}`}, and loses{" "}
        <b>{formatNumber(paid)}</b>. Regret so far is <b>{formatNumber(primaryTotal)}</b>.
      </p>
      <Column>
        <Chart
          draw={drawChart}
          summary={`The path through the ${set}, to ${formatVector(toPoint(next))}. The best point in hindsight is ${formatVector(toPoint(best))}.`}
          getTable={() => ({
            columns: ["Coordinate", "Played", "Loss y", "Next", "Best in hindsight"],
            rows: point.map((_, index) => [
              `${index + 1}`,
              ...[point, loss, next, best].map((vector) => formatNumber(vector[index] ?? 0)),
            ]),
          })}
        />
        <Legend
          keys={[
            { name: "Played point", path: dotSymbol, colour },
            { name: "Path", swatch: <BoundSwatch colour={colour} dash="none" /> },
            { name: "Direction of −y", swatch: <BoundSwatch colour="var(--ink)" dash="none" /> },
            { name: "Best in hindsight", path: truthSymbol, colour: "var(--truth)" },
          ]}
        />
        {point.length > 2 && (
          <p class="footnote">
            These are the first two of {formatCount(point.length)} coordinates.
          </p>
        )}
      </Column>
      <BoundTerms rounds={rounds} terms={terms} regretName="Regret" />
    </>
  );
}
