import { useCallback } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { barSymbol, Legend } from "../../charts/components/Legend.tsx";
import { drawHistory, drawPhasePlane } from "../../charts/diagrams/state-path.ts";
import { getSeriesStyle } from "../../charts/drawing/series.ts";
import { formatCount, formatCountWithNoun, formatNumber, formatVector } from "../../ui/format.ts";
import { Column } from "../shared/Column.tsx";
import type { ViewProps } from "../shared/page.ts";

const maxLineCount = 4;

export function ControlView({ frame, colour, showsTruth }: ViewProps<FrameOf<"control">>) {
  const { path, lastRound } = frame;
  const drawPlaneChart = useCallback(
    (viewport: Viewport) => drawPhasePlane(path, colour, viewport),
    [path, colour],
  );
  const drawHistoryChart = useCallback(
    (viewport: Viewport) => drawHistory(path.slice(0, maxLineCount), lastRound, viewport),
    [path, lastRound],
  );
  const firstCoordinatePath = path[0] ?? [];
  const getTable = () => ({
    columns: ["After round", ...path.map((_, index) => `State ${index + 1}`)],
    rows: firstCoordinatePath.map((_, index) => [
      formatCount(lastRound + 1 - firstCoordinatePath.length + index),
      ...path.map((values) => formatNumber(values[index] ?? 0)),
    ]),
  });
  const currentStateText = `It is now ${formatVector(path.map((values) => values.at(-1) ?? 0))}.`;
  const formatMatrix = (rows: number[][]) => rows.map(formatVector).join(" ");
  const models: [string, number[][], number[][]][] = [
    ["Gain K", frame.gain, frame.optimalGain],
    ["System [F G]", frame.estimate, frame.system],
  ];
  return (
    <>
      {frame.blownUp ? (
        <p class="notice bad">
          The controller blew up: in round {formatCount(lastRound)} the state passed a million. The
          run ended there, with regret {formatNumber(frame.primaryTotal)}.
        </p>
      ) : (
        <p class="story">
          Round {formatCount(frame.round)} applies the control <b>{formatVector(frame.control)}</b>,
          with a gain that has served for {formatCountWithNoun(frame.epochLength, "round")}. Regret
          so far is <b>{formatNumber(frame.primaryTotal)}</b>.
        </p>
      )}
      {path.length > 1 && (
        <Column>
          <Chart
            draw={drawPlaneChart}
            getTable={getTable}
            summary={`The state's recent path in the plane. ${currentStateText}`}
          />
        </Column>
      )}
      <Column>
        <Chart
          draw={drawHistoryChart}
          getTable={getTable}
          summary={`The state against the round. ${currentStateText}`}
        />
        <Legend
          keys={path.slice(0, maxLineCount).map((_, index) => ({
            name: `State ${index + 1}`,
            path: barSymbol,
            colour: getSeriesStyle(index).colour,
          }))}
        />
        {path.length <= maxLineCount &&
          models.map(([name, estimatedMatrix, trueMatrix]) => (
            <p key={name}>
              <b>{name}</b> {formatMatrix(estimatedMatrix)}
              {showsTruth && (
                <span class="muted"> against the true {formatMatrix(trueMatrix)}</span>
              )}
            </p>
          ))}
      </Column>
      <p class="footnote">
        Regret is the total cost minus {formatNumber(frame.averageCost)} a round, which is the best
        controller's average.
      </p>
    </>
  );
}
