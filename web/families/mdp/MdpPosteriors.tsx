import { useCallback, useState } from "preact/hooks";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { barSymbol, Legend } from "../../charts/components/Legend.tsx";
import {
  computeHistogram,
  drawStartValues,
  drawTransitionEstimates,
  type TransitionEstimate,
} from "../../charts/diagrams/mdp-posteriors.ts";
import { truthSymbol } from "../../charts/diagrams/plane.ts";
import { scoreSymbol } from "../../charts/plots/beliefs.ts";
import { formatCount, formatCountWithNoun, formatNumber, formatPercent } from "../../ui/format.ts";
import { Select } from "../../ui/Select.tsx";
import type { ViewProps } from "../shared/page.ts";
import { formatActionName, formatStateName, type MdpFrame } from "./mdp-frame.ts";

const maxDrawnTransitions = 10;

function getTransitionEstimates(
  frame: MdpFrame,
  pairIndex: number,
  showsTruth: boolean,
): TransitionEstimate[] {
  const transitions = frame.rows[pairIndex]?.moves ?? [];
  // Listing a possible but unobserved transition would reveal the true MDP.
  const unobservedMean = transitions.at(-1)?.[2];
  const listedTransitions = transitions
    .filter(([nextState, , mean]) => nextState >= 0 && (showsTruth || mean !== unobservedMean))
    .sort(([a], [b]) => a - b);
  const otherTransitions =
    listedTransitions.length < frame.visits.length ? transitions.slice(-1) : [];
  return [...listedTransitions, ...otherTransitions].map(
    ([nextState, trueProbability, mean, low, high]) => ({
      name: nextState < 0 ? "Each other state" : formatStateName(frame, nextState),
      truth: showsTruth ? trueProbability : undefined,
      mean,
      low,
      high,
    }),
  );
}

export function RowPosterior({ frame, colour, showsTruth }: ViewProps<MdpFrame>) {
  const [selection, setSelection] = useState({ state: 0, action: 1 });
  const { rows, actions, layout, path } = frame;
  const states = Array.from({ length: rows.length / actions }, (_, state) => state).filter(
    (state) => layout !== "grid" || state % path.length <= state / path.length,
  );
  const state = states.includes(selection.state) ? selection.state : 0;
  const action = Math.min(selection.action, actions - 1);
  const pairIndex = state * actions + action;
  const estimates = getTransitionEstimates(frame, pairIndex, showsTruth);
  const topEstimates = [...estimates].sort((a, b) => b.mean - a.mean).slice(0, maxDrawnTransitions);
  const drawnEstimates = estimates.filter((estimate) => topEstimates.includes(estimate));
  const drawChart = useCallback(
    (viewport: Viewport) => drawTransitionEstimates(drawnEstimates, colour, viewport),
    [frame, pairIndex, colour, showsTruth],
  );
  return (
    <>
      <h3 class="picture-title">Where does an action lead?</h3>
      <div class="row">
        <Select
          label="State of the transition row"
          value={`${state}`}
          options={states.map((stateIndex) => ({
            value: `${stateIndex}`,
            text: formatStateName(frame, stateIndex),
          }))}
          onChange={(newValue) => setSelection({ state: Number(newValue), action })}
        />
        <Select
          label="Action of the transition row"
          value={`${action}`}
          options={Array.from({ length: actions }, (_, actionIndex) => ({
            value: `${actionIndex}`,
            text: formatActionName(frame, actionIndex),
          }))}
          onChange={(newValue) => setSelection({ state, action: Number(newValue) })}
        />
        <span class="muted">tried {formatCountWithNoun(rows[pairIndex]?.visits ?? 0, "time")}</span>
      </div>
      <Chart
        draw={drawChart}
        summary={`Posterior mean probability of each next state. ${drawnEstimates.map(({ name, mean }) => `${name}: ${formatPercent(mean)}.`).join(" ")}`}
        getTable={() => ({
          columns: ["Next", "Mean", "2.5%", "97.5%", "Truth"],
          rows: estimates.map(({ name, mean, low, high, truth }) => [
            name,
            ...[mean, low, high, truth].map((probability) => probability?.toFixed(3) ?? "–"),
          ]),
        })}
      />
    </>
  );
}

export function ValuePosterior({ frame, colour, showsTruth }: ViewProps<MdpFrame>) {
  const { startValues: draws, plannedValue } = frame;
  const values = {
    draws,
    planned: plannedValue,
    truth: showsTruth ? frame.optimalValue : undefined,
  };
  const drawChart = useCallback(
    (viewport: Viewport) => drawStartValues(values, colour, viewport),
    [frame, colour, showsTruth],
  );
  return (
    <>
      <h3 class="picture-title">What is the start state worth?</h3>
      <Chart
        draw={drawChart}
        summary={`Posterior draws of the start state's optimal value, from ${formatNumber(Math.min(...draws))} to ${formatNumber(Math.max(...draws))}. The plan expects ${formatNumber(plannedValue)}.${showsTruth ? ` The truth is ${formatNumber(frame.optimalValue)}.` : ""}`}
        getTable={() => ({
          columns: ["From", "To", "Draws"],
          rows: computeHistogram(values).bins.map((bin) => [
            formatNumber(bin.from),
            formatNumber(bin.to),
            formatCount(bin.draws),
          ]),
        })}
      />
      <Legend
        keys={[
          { name: "Posterior", path: barSymbol, colour, isFaint: true },
          { name: "The plan's value", path: scoreSymbol, colour: "var(--ink)" },
          showsTruth && { name: "Truth", path: truthSymbol, colour: "var(--truth)" },
        ]}
      />
      <p class="footnote">
        Bars for moves hold 95% of the posterior, and values are from{" "}
        {formatCountWithNoun(draws.length, "drawn MDP")}. Both use{" "}
        {frame.ownPosterior
          ? "the policy's own prior"
          : "PSRL's default prior, which this policy does not use"}
        .
      </p>
    </>
  );
}
