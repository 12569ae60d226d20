import { useCallback } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { Legend, ringSymbol } from "../../charts/components/Legend.tsx";
import { drawGraph } from "../../charts/diagrams/graph.ts";
import { getCustomName } from "../../state/display-names.ts";
import { formatCount } from "../../ui/format.ts";
import { createArmFormatter, formatPulls } from "../shared/arm-text.ts";
import { Column } from "../shared/Column.tsx";
import { Payoff } from "../shared/Payoff.tsx";
import type { ViewProps } from "../shared/page.ts";
import { describeChoice } from "./linear-frame.ts";

const maxListedNames = 30;

export function GraphView({ frame, validated, colour, showsTruth }: ViewProps<FrameOf<"graph">>) {
  const nodes = [...frame.arms].sort((a, b) => a.arm - b.arm);
  const names = nodes.map(({ arm }) => getCustomName(validated, arm));
  const getNodeName = (nodeIndex: number) => names[nodeIndex] ?? `node ${nodeIndex + 1}`;
  const formatValue = createArmFormatter(nodes);
  const isOptimistic = frame.rule === "optimism";
  const createPanel = (
    title: string,
    key: "estimate" | "width" | "score" | "mean",
    panelColour: string,
  ) => ({
    title,
    values: nodes.map((node) => node[key] ?? 0),
    colour: panelColour,
  });
  const panels = [
    createPanel("Posterior mean", "estimate", colour),
    createPanel(isOptimistic ? "Bonus" : "Standard deviation", "width", "var(--muted)"),
    createPanel(isOptimistic ? "Upper bound" : "This round's draw", "score", colour),
    ...(showsTruth ? [createPanel("True mean", "mean", "var(--truth)")] : []),
  ];
  const drawChart = useCallback(
    (viewport: Viewport) => drawGraph({ ...frame, panels }, viewport),
    [frame, colour, showsTruth],
  );
  const maximumTexts = panels.map(
    ({ title, values }) =>
      `${title}: highest at ${getNodeName(values.indexOf(Math.max(...values)))}.`,
  );
  return (
    <>
      <p class="story">
        Round {formatCount(frame.round)} plays <b>{getNodeName(frame.played)}</b>:{" "}
        {describeChoice(frame)}. <Payoff {...frame} format={formatValue} />
      </p>
      <Column>
        <Chart
          draw={drawChart}
          summary={`The graph before round ${formatCount(frame.round)}. ${maximumTexts.join(" ")}`}
          getTable={() => ({
            columns: ["Node", "Pulls", ...panels.map(({ title }) => title)],
            rows: nodes.map(({ arm, ...pullCounts }) => [
              names[arm] ?? `${arm + 1}`,
              formatPulls(pullCounts),
              ...panels.map(({ values }) => formatValue(values[arm])),
            ]),
          })}
        />
        <Legend keys={[{ name: "Played node", path: ringSymbol, colour: "var(--ink)" }]} />
      </Column>
      <p class="footnote">
        Nodes run {frame.columns > 0 ? "from the top left" : "clockwise from the top"}
        {names.some(Boolean) &&
          names.length <= maxListedNames &&
          `: ${nodes.map(({ arm }) => getNodeName(arm)).join(", ")}`}
        . Beliefs are from before this round's reward.
      </p>
    </>
  );
}
