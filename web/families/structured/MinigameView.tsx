import { useCallback, useMemo } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { CurvesChart } from "../../charts/components/CurvesChart.tsx";
import type { Curves } from "../../charts/plots/curves.ts";
import { catalogue } from "../../engine/catalogue/lookup.ts";
import { useLab } from "../../state/context.ts";
import { useIsControlEnabled } from "../../state/controls.ts";
import { formatArmName } from "../../state/display-names.ts";
import { formatCount, formatNumber, formatPercent, getDigitsForRange } from "../../ui/format.ts";
import { Column } from "../shared/Column.tsx";
import { Fields } from "../shared/Fields.tsx";
import type { ViewProps } from "../shared/page.ts";
import { computeMeansDomain, getStructure } from "./chart-inputs.ts";
import { drawStructure } from "./structure-diagram.ts";

const minigameParameters =
  catalogue.policies.find(({ kind }) => kind === "minigame")?.parameters ?? [];

function createValueCurves(
  { details: { steps, lower, upper, value } }: FrameOf<"minigame">,
  constant?: number,
): Curves {
  // `upper` can exceed 1e6 in the first steps, so values above `maxValue` are not drawn.
  const maxValue = Math.max(
    3 * (value ?? lower.at(-1) ?? 0),
    1.2 * Math.min(upper.at(-1) ?? 0, 1e6),
  );
  const createLevelLine = (label: string, level: number | undefined, dash?: string) =>
    level === undefined ? [] : [{ label, y: steps.map(() => level), dash, mustFit: true }];
  return {
    x: steps,
    xLabel: "Step",
    yLabel: "Value",
    series: [
      {
        index: 1,
        label: "Upper value",
        y: upper.map((upperValue) => (upperValue > maxValue ? Number.NaN : upperValue)),
        halfWidth: [],
      },
      { index: 2, label: "Lower value", y: lower, halfWidth: [] },
    ],
    bounds: [
      ...createLevelLine("Constant with the gap floor", value),
      ...createLevelLine("Constant without it", constant, "1.5 3"),
    ],
    logX: true,
    logY: false,
  };
}

const maxRowCount = 12;

function createTheoremCurves({
  details: { steps, regrets, bounds, firstTerms },
}: FrameOf<"minigame">): Curves {
  return {
    x: steps,
    xLabel: "Step",
    yLabel: "Regret",
    series: [{ index: 0, label: "Regret R", y: regrets, halfWidth: [] }],
    bounds: [
      { label: "Bound V (I + B)", y: bounds, mustFit: true },
      { label: "V I alone", y: firstTerms, dash: "1.5 3" },
    ],
    logX: false,
    logY: false,
  };
}

export function MinigameView({ frame, validated }: ViewProps<FrameOf<"minigame">>) {
  const lab = useLab();
  const canEditPolicies = useIsControlEnabled("policies");
  const {
    means,
    shares: fractions,
    averageShares,
    alternative,
    steps,
    lower,
    upper,
  } = frame.details;
  const { regretShares, averageRegretShares } = frame.details;
  const drawChart = useCallback(
    (viewport: Viewport) =>
      drawStructure(
        {
          structure: getStructure(validated),
          means,
          alternative,
          allocation: fractions,
          areFractions: true,
          domain: computeMeansDomain(validated, means),
        },
        viewport,
      ),
    [validated, means, alternative, fractions],
  );
  const curves = useMemo(
    () => createValueCurves(frame, validated.properties.lowerBound?.constant),
    [frame, validated],
  );
  const theoremCurves = useMemo(() => createTheoremCurves(frame), [frame]);
  const significantDigits = getDigitsForRange(means);
  const policies = lab.draft.value?.policies ?? [];
  const policyIndex = Math.min(lab.view.value.policy, policies.length - 1);
  const [lowerValue = 0, upperValue = 0] = [lower.at(-1), upper.at(-1)];
  const rangeText =
    upperValue > 1e6
      ? `at least ${formatNumber(lowerValue, 4)}`
      : `between ${formatNumber(lowerValue, 4)} and ${formatNumber(upperValue, 4)}`;
  return (
    <>
      {canEditPolicies && policies[policyIndex]?.kind === "minigame" && (
        <div class="watch-fields">
          <Fields path={["policies", policyIndex]} parameters={minigameParameters} />
        </div>
      )}
      <p class="story">
        After step {formatCount(steps.at(-1) ?? 0)}, the constant with this gap floor is{" "}
        <b>{rangeText}</b>.
      </p>
      <Column>
        <Chart
          draw={drawChart}
          summary="The means, the opponent's alternative, and this step's shares of pulls."
          getTable={() => ({
            columns: [
              "Arm",
              "Mean",
              "Alternative",
              "Share now",
              "Of regret now",
              "Share so far",
              "Of regret so far",
            ],
            rows: means.map((mean, arm) => [
              formatArmName(validated, arm),
              formatNumber(mean, significantDigits),
              formatNumber(alternative[arm] ?? 0, significantDigits),
              formatPercent(fractions[arm] ?? 0),
              formatPercent(regretShares[arm] ?? 0),
              formatPercent(averageShares[arm] ?? 0),
              formatPercent(averageRegretShares[arm] ?? 0),
            ]),
          })}
        />
        <p class="footnote">
          Dots (●) are the means, and rings (○) the opponent's alternative. Bars are this step's
          shares of the pulls.
        </p>
        <table class="proportions">
          <thead>
            <tr>
              <th scope="col">Arm</th>
              <th scope="col" class="bar">
                Share of the pulls so far
              </th>
              <th scope="col" class="bar">
                Share of their regret
              </th>
            </tr>
          </thead>
          <tbody>
            {means.slice(0, maxRowCount).map((_, arm) => (
              <tr key={arm}>
                <th scope="row">{formatArmName(validated, arm)}</th>
                {[averageShares, averageRegretShares].map((armFractions, columnIndex) => (
                  <td key={columnIndex} class="bar" style={{ "--share": armFractions[arm] }}>
                    {formatPercent(armFractions[arm] ?? 0)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Column>
      <Column>
        <CurvesChart
          curves={curves}
          summary={`Upper and lower values by step. The constant is ${rangeText}.`}
        />
      </Column>
      {theoremCurves.series[0]?.y.length ? (
        <Column>
          <CurvesChart
            curves={theoremCurves}
            summary="The game's regret by step, under the theorem's bound."
          />
          <p class="footnote">
            The noise-free theorem: regret R is at most V (I + B), where V is the constant, I the
            evidence so far and B the regret of AdaHedge.
          </p>
        </Column>
      ) : null}
    </>
  );
}
