import { useCallback, useMemo, useState } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import {
  computeEdgeRoutes,
  drawNetwork,
  type NetworkDrawing,
} from "../../charts/diagrams/network.ts";
import { drawProgressBars } from "../../charts/plots/progress-bars.ts";
import { useIsControlEnabled } from "../../state/controls.ts";
import { getCustomName } from "../../state/display-names.ts";
import { CountInput } from "../../ui/CountInput.tsx";
import {
  formatCount,
  formatCountWithNoun,
  formatNumber,
  formatPercent,
  getDigitsForRange,
} from "../../ui/format.ts";
import { Select } from "../../ui/Select.tsx";
import { Column } from "../shared/Column.tsx";
import type { ViewProps } from "../shared/page.ts";
import { EdgeMean } from "./EdgeMean.tsx";

const maxBarCount = 30;
const maxListedEdges = 200;
const maxTermCount = 8;

const formatLoss = (loss: number) =>
  Number.isInteger(loss) ? String(loss) : formatNumber(loss, 2);

/** The played coordinates and then the unplayed ones in index order, up to `maxBarCount`. */
function getVisibleCoordinates(action: number[], coordinateCount: number): number[] {
  const firstCoordinates = Array.from(
    { length: Math.min(coordinateCount, maxBarCount) },
    (_, index) => index,
  );
  return [...new Set([...action, ...firstCoordinates])].slice(0, maxBarCount).sort((a, b) => a - b);
}

/** `marginals` or `estimates` may be empty, depending on the policy. */
export function SemibanditView({
  frame,
  validated,
  colour,
  showsTruth,
}: ViewProps<FrameOf<"semibandit">>) {
  const { action, losses, marginals, estimates, means } = frame;
  const { nodes, edges, lossMeans } = validated.properties;
  const routes = useMemo(
    () => nodes && edges && computeEdgeRoutes({ nodes, edges }),
    [nodes, edges],
  );
  const [selectedIndex, setSelectedIndex] = useState(0);
  const isEditable =
    useIsControlEnabled("environment") && lossMeans !== undefined && edges !== undefined;
  const displayedLosses = showsTruth ? means : estimates;
  const significantDigits = getDigitsForRange(displayedLosses);
  const drawChart = useCallback(
    (viewport: Viewport) => {
      const playedCoordinates = new Set(action);
      const getWeight = (index: number) =>
        marginals[index] ?? Math.max(0, 1 - (estimates[index] ?? 0));
      const formatLabel = (index: number) => displayedLosses[index]?.toFixed(2) ?? "";
      if (nodes && routes) {
        const networkEdges = routes.map((route, index) => ({
          route,
          weight: getWeight(index),
          label: formatLabel(index),
          isPlayed: playedCoordinates.has(index),
        }));
        const namedNodes = nodes.map((node) => ({
          ...node,
          name: getCustomName(validated, node.documentIndex),
        }));
        return drawNetwork({ nodes: namedNodes, edges: networkEdges, colour }, viewport);
      }
      const rows = getVisibleCoordinates(action, means.length).map((index) => ({
        name: getCustomName(validated, index) ?? `No. ${index + 1}`,
        value: getWeight(index),
        scale: 1,
        text:
          formatLabel(index) &&
          `loss ${significantDigits > 3 ? formatNumber(displayedLosses[index] ?? 0, significantDigits) : formatLabel(index)}`,
        isMarked: playedCoordinates.has(index),
      }));
      return drawProgressBars(rows, colour, viewport);
    },
    [frame, validated, routes, colour, displayedLosses],
  );
  const getCoordinateName = (index: number) => {
    const edge = edges?.[index];
    const nameIndices = edge
      ? [edge.tail, edge.head].map((nodeIndex) => nodes?.[nodeIndex]?.documentIndex ?? 0)
      : [index];
    return nameIndices
      .map((nameIndex) => getCustomName(validated, nameIndex) ?? nameIndex + 1)
      .join("–");
  };
  const selectedEdgeIndex = Math.min(selectedIndex, means.length - 1);
  const renderEdgeButtons = ({ labelPositions }: NetworkDrawing) =>
    labelPositions?.map(([x, y], index) => (
      <button
        type="button"
        class="edge-picker"
        key={index}
        style={{ left: `${x}px`, top: `${y}px` }}
        aria-label={`Edit edge ${getCoordinateName(index)}`}
        aria-pressed={index === selectedEdgeIndex}
        onClick={() => setSelectedIndex(index)}
      />
    ));
  // If the means vary over time, a frame holds their averages up to its round.
  const trueLossLabel = lossMeans
    ? "true mean losses"
    : "true losses, averaged over the rounds so far";
  const noun = edges ? "edge" : "coordinate";
  const totalLossText = formatLoss(losses.reduce((sum, loss) => sum + loss, 0));
  const showsTerms = estimates.length > 0 && losses.length > 1 && losses.length <= maxTermCount;
  return (
    <>
      <p class="story">
        Round {formatCount(frame.round)} plays the {formatCountWithNoun(action.length, noun)} in
        colour, and loses {showsTerms && `${losses.map(formatLoss).join(" + ")} = `}
        <b>{totalLossText}</b>. Regret so far is <b>{formatNumber(frame.primaryTotal)}</b>.
      </p>
      <Column>
        <Chart
          draw={drawChart}
          renderOverlay={isEditable ? renderEdgeButtons : undefined}
          summary={`Round ${formatCount(frame.round)} plays ${noun}s ${action.map(getCoordinateName).join(", ")}.`}
          getTable={() => ({
            columns: [
              edges ? "Edge" : "Coordinate",
              "Played",
              "Probability",
              "Estimated loss",
              lossMeans ? "True loss" : "Average true loss",
            ],
            rows: means.map((mean, index) => [
              getCoordinateName(index),
              action.includes(index) ? "yes" : "no",
              marginals.length > 0 ? formatPercent(marginals[index] ?? 0) : "–",
              estimates.length > 0 ? formatNumber(estimates[index] ?? 0, significantDigits) : "–",
              showsTruth ? formatNumber(mean, significantDigits) : "–",
            ]),
          })}
        />
        {isEditable && means.length <= maxListedEdges && (
          <Select
            label="Edge to edit"
            value={String(selectedEdgeIndex)}
            options={means.map((_, index) => ({
              value: String(index),
              text: `Edit edge ${getCoordinateName(index)}`,
            }))}
            onChange={(indexText) => setSelectedIndex(Number(indexText))}
          />
        )}
        {isEditable && means.length > maxListedEdges && (
          <CountInput
            label="Edge"
            value={selectedEdgeIndex + 1}
            max={means.length}
            onChange={(edgeNumber) => setSelectedIndex(edgeNumber - 1)}
          />
        )}
        {isEditable && (
          <EdgeMean
            name={getCoordinateName(selectedEdgeIndex)}
            edgeIndex={edges[selectedEdgeIndex]?.documentIndex ?? 0}
            means={lossMeans}
          />
        )}
      </Column>
      <p class="footnote">
        {edges ? "Thicker edges" : "Longer bars"}{" "}
        {marginals.length > 0 ? "are likelier to be played" : "have lower estimated losses"}.{" "}
        {displayedLosses.length > 0
          ? `Numbers are ${showsTruth ? trueLossLabel : "estimated mean losses"}.`
          : `This policy sees only totals, so it has no estimate for ${edges ? "an" : "a"} ${noun}.`}
        {!edges &&
          means.length > maxBarCount &&
          ` These are ${maxBarCount} of the ${formatCount(means.length)}, ${action.length > maxBarCount ? "all played" : "with all the played ones"}; the table has the rest.`}
      </p>
    </>
  );
}
