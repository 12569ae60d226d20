// Shows Thompson sampling's next choice, from wins and losses that the reader enters. They are
// stored as the first policy's prior, Beta(1 + wins, 1 + losses).

import { useCallback, useMemo, useState } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { getSeriesStyle } from "../../charts/drawing/series.ts";
import { drawBeliefs } from "../../charts/plots/beliefs.ts";
import type { FullExperiment, ValidatedExperiment } from "../../engine/experiment/types.ts";
import { useLab } from "../../state/context.ts";
import { formatArmName } from "../../state/display-names.ts";
import { getValueAtPath } from "../../state/draft.ts";
import { formatNumber, formatPercent } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { getInputWidthStyle } from "../../ui/input-width.ts";
import { countBernoulliArms, useArmsFrame } from "./use-arms-frame.ts";

const countColumns = [
  { key: "alpha", name: "Wins" },
  { key: "beta", name: "Losses" },
];
const maxCount = 1e6;

export function supportsCounts(experiment: FullExperiment): boolean {
  const armCount = countBernoulliArms(experiment);
  return (
    armCount >= 2 &&
    armCount <= 9 &&
    experiment.policies[0]?.kind === "thompson" &&
    experiment.horizon === 1
  );
}

export function Counts() {
  const validatedExperiment = useLab().validated.value;
  if (validatedExperiment && supportsCounts(validatedExperiment.experiment))
    return <CountsContent validated={validatedExperiment} />;
  return (
    <p class="notice bad">
      Wins and losses need 2 to 9 Bernoulli arms, one round, and "thompson" as the first policy.
    </p>
  );
}

function CountsContent({ validated }: { validated: ValidatedExperiment }) {
  const lab = useLab();
  const [drawCount, setDrawCount] = useState(0);
  const frame = useArmsFrame(validated, drawCount % validated.experiment.runs, 1);
  const arms = [...Array(countBernoulliArms(validated.experiment)).keys()];
  const getShapeParameters = (key: string) => {
    const parameter = getValueAtPath(validated.experiment, ["policies", 0, key]) as
      | number
      | number[];
    return arms.map((arm) => (Array.isArray(parameter) ? (parameter[arm] ?? 1) : parameter));
  };
  return (
    <div class="card counts">
      <div class="card-head">
        <h2>The record so far</h2>
        <IconButton
          icon="dice"
          label="Draw again"
          text
          primary
          onClick={() => setDrawCount(drawCount + 1)}
        />
      </div>
      <table>
        <thead>
          <tr>
            <th scope="col">Arm</th>
            {countColumns.map(({ name }) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {arms.map((arm) => (
            <tr key={arm}>
              <th scope="row">{formatArmName(validated, arm)}</th>
              {countColumns.map(({ key, name }) => (
                <td key={key}>
                  <Stepper
                    label={`${name} of ${formatArmName(validated, arm)}`}
                    value={(getShapeParameters(key)[arm] ?? 1) - 1}
                    onChange={(value) =>
                      lab.setValue(
                        ["policies", 0, key],
                        getShapeParameters(key).map((shape, index) =>
                          index === arm ? value + 1 : shape,
                        ),
                      )
                    }
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {frame && <Draws frame={frame} validated={validated} />}
    </div>
  );
}

function Draws({ frame, validated }: { frame: FrameOf<"arms">; validated: ValidatedExperiment }) {
  const rows = useMemo(
    () =>
      frame.arms.map(({ arm, shape, score, chanceBest }) => ({
        name: formatArmName(validated, arm),
        shape,
        score,
        chanceBest,
        pulls: shape.kind === "beta" ? shape.alpha + shape.beta - 2 : 0,
        isPlayed: arm === frame.played,
      })),
    [frame, validated],
  );
  const drawChart = useCallback(
    (viewport: Viewport) =>
      drawBeliefs({ rows, bounded: true, colour: getSeriesStyle(0).colour }, viewport),
    [rows],
  );
  const tableRows = rows.map(({ name, score = 0, chanceBest }) => [
    name,
    formatNumber(score),
    formatPercent(chanceBest),
  ]);
  return (
    <>
      <Chart
        draw={drawChart}
        summary={`Posteriors. ${tableRows.map(([name, , probability]) => `${name} is the best with probability ${probability}.`).join(" ")}`}
        getTable={() => ({ columns: ["Arm", "Draw", "P(best)"], rows: tableRows })}
      />
      <p class="story" role="status">
        The draws (◆) are {tableRows.map(([, sample]) => sample).join(" and ")}, so Thompson
        sampling plays <b>{formatArmName(validated, frame.played)}</b>.
      </p>
    </>
  );
}

function Stepper({
  label,
  value,
  onChange,
}: {
  label: string;
  value: number;
  onChange(value: number): void;
}) {
  const [invalidText, setInvalidText] = useState<string>();
  function applyText(text: string) {
    const isValid = /^\s*\d+\s*$/.test(text) && Number(text) <= maxCount;
    setInvalidText(isValid ? undefined : text);
    if (isValid) onChange(Number(text));
  }
  return (
    <span class="stepper">
      <IconButton
        icon="minus"
        label={`${label}: one fewer`}
        disabled={value < 1}
        onClick={() => applyText(String(value - 1))}
      />
      <input
        type="text"
        class="number"
        inputMode="numeric"
        aria-label={label}
        aria-invalid={invalidText !== undefined}
        style={getInputWidthStyle(invalidText ?? value)}
        value={invalidText ?? value}
        onInput={(event) => applyText(event.currentTarget.value)}
        onBlur={() => setInvalidText(undefined)}
      />
      <IconButton
        icon="plus"
        label={`${label}: one more`}
        onClick={() => applyText(String(value + 1))}
      />
      {invalidText !== undefined && (
        <span class="message" role="alert">
          A whole number, up to a million.
        </span>
      )}
    </span>
  );
}
