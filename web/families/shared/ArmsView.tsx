import { useCallback } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { barSymbol, Legend } from "../../charts/components/Legend.tsx";
import type { Table } from "../../charts/figure/figure.ts";
import {
  type BeliefRow,
  describeUnknown,
  drawBeliefs,
  scoreSymbol,
} from "../../charts/plots/beliefs.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { asMergedUnion } from "../../engine/util/json-access.ts";
import { formatArmName } from "../../state/display-names.ts";
import { capitalise, formatCount, formatNumber, formatPercent } from "../../ui/format.ts";
import {
  createArmFormatter,
  describePulls,
  formatPulls,
  formatSubset,
  pendingNote,
} from "./arm-text.ts";
import { Column } from "./Column.tsx";
import { Payoff } from "./Payoff.tsx";
import type { ViewProps } from "./page.ts";
import { Tradeoff } from "./Tradeoff.tsx";

type ArmsFrame = FrameOf<"arms" | "weights" | "structured" | "minimax">;

function createBeliefRows(
  frame: ArmsFrame,
  validatedExperiment: ValidatedExperiment,
  showsTruth: boolean,
): BeliefRow[] {
  return frame.arms.map(({ arm, mean, ...belief }) => ({
    ...belief,
    name: formatArmName(validatedExperiment, arm),
    trueMean: showsTruth ? mean : undefined,
    isPlayed: arm === frame.played,
  }));
}

function createFormatter({ arms }: ArmsFrame) {
  return createArmFormatter(
    arms.map(({ shape, ...arm }) => ({
      ...arm,
      estimate: asMergedUnion(shape).estimate ?? asMergedUnion(shape).mean,
    })),
  );
}

function describeBelief(
  { shape, pending }: BeliefRow,
  formatValue: (value: number) => string,
): string {
  switch (shape.kind) {
    case "unknown":
      return describeUnknown(pending);
    case "point":
      return formatValue(shape.estimate);
    case "interval":
      return `${formatValue(shape.estimate)}, within ${formatValue(shape.low)} to ${formatValue(shape.high)}`;
    case "beta":
      return `Beta(${Number(shape.alpha.toPrecision(10))}, ${Number(shape.beta.toPrecision(10))})`;
    case "gaussian":
      return `Normal, mean ${formatValue(shape.mean)}, variance ${formatNumber(shape.variance)}`;
    case "density":
      return `${capitalise(shape.law)}, median ${formatValue(shape.median)}`;
  }
}

function createTable(rows: BeliefRow[], frame: ArmsFrame): Table {
  const { scoreName, arms } = frame;
  const formatValue = createFormatter(frame);
  return {
    columns: [
      "Arm",
      "Belief",
      `This round's ${scoreName || (arms[0]?.probability === undefined ? "score" : "probability of play")}`,
      "Pulls",
      "P(best)",
      "True mean",
    ],
    rows: rows.map((row, index) => [
      row.name,
      describeBelief(row, formatValue),
      formatValue(row.score ?? arms[index]?.probability),
      formatPulls(row),
      formatPercent(row.chanceBest),
      formatValue(row.trueMean),
    ]),
  };
}

const shapeNames = {
  beta: "Posterior",
  gaussian: "Posterior",
  density: "Posterior",
  interval: "Confidence interval",
  point: "",
  unknown: "",
};

export function ArmsView(props: ViewProps<ArmsFrame>) {
  return (
    <>
      <RoundDescription {...props} />
      {props.frame.arms[0]?.information !== undefined && <Tradeoff {...props} />}
      <ArmBeliefs {...props} />
    </>
  );
}

export function RoundDescription({ frame, validated }: ViewProps<ArmsFrame>) {
  const { arms, played, reason, scoreName } = frame;
  const { score, probability } = arms.find(({ arm }) => arm === played) ?? {};
  const formatValue = createFormatter(frame);
  return (
    <p class="story">
      Round {formatCount(frame.round)} plays <b>{formatArmName(validated, played)}</b>: {reason}
      {score !== undefined && reason.includes(scoreName) && `, at ${formatValue(score)}`}
      {probability !== undefined && `, with probability ${formatPercent(probability)}`}.{" "}
      {!frame.search?.hasEnded && <Payoff {...frame} format={formatValue} />}
    </p>
  );
}

export function ArmBeliefs({ frame, validated, colour, showsTruth }: ViewProps<ArmsFrame>) {
  const drawChart = useCallback(
    (viewport: Viewport) =>
      drawBeliefs(
        {
          rows: createBeliefRows(frame, validated, showsTruth),
          bounded: frame.bounded,
          colour,
          subsetLabel: formatSubset(frame.arms.length, frame.armCount, "arm"),
        },
        viewport,
      ),
    [frame, validated, colour, showsTruth],
  );
  const { arms, armCount, played, scoreName } = frame;
  const score = arms.find(({ arm }) => arm === played)?.score;
  const shapeName = arms.map(({ shape }) => shapeNames[shape.kind]).find(Boolean);
  const summary = createBeliefRows(frame, validated, showsTruth)
    .map(
      (row) =>
        `${row.name}: ${describePulls(row)}, ${formatPercent(row.chanceBest)} likely to be best.`,
    )
    .join(" ");
  return (
    <Column>
      <Chart
        draw={drawChart}
        getTable={() => createTable(createBeliefRows(frame, validated, showsTruth), frame)}
        summary={`Beliefs before round ${formatCount(frame.round)}. ${summary}`}
      />
      <Legend
        terms={["posterior", "confidence interval", "index"]}
        keys={[
          shapeName !== undefined && {
            name: shapeName,
            path: shapeName === "Posterior" ? "M-11 6C-4 6-4-6 0-6S4 6 11 6z" : barSymbol,
            colour: "var(--muted)",
            isFaint: true,
          },
          score === undefined &&
            arms.some(({ shape }) => shape.kind === "point") && {
              name: "Estimate",
              path: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
              colour: "var(--muted)",
              isOutline: true,
            },
          score !== undefined && {
            name: `This round's ${scoreName}`,
            path: scoreSymbol,
            colour: "var(--ink)",
          },
          showsTruth && {
            name: "True mean",
            path: "M-1-7h2v4h-2zm0 5h2v4h-2zm0 5h2v4h-2z",
            colour: "var(--truth)",
          },
        ]}
      />
      <p class="footnote">
        {arms.length < armCount &&
          `Of ${formatCount(armCount)} arms, these are the played, the best and the most pulled. `}
        {arms[0]?.pending !== undefined && pendingNote}
        Beliefs are from before this round's reward. P(best) is the probability that an arm's mean
        is the highest, under{" "}
        {frame.chancePrior === "own"
          ? "the policy's own posterior"
          : "a flat prior; this policy does not use it"}
        .
      </p>
    </Column>
  );
}
