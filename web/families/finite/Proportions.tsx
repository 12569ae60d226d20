import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { formatArmName } from "../../state/display-names.ts";
import { formatCount, formatNumber, formatPercent } from "../../ui/format.ts";
import { Term } from "../../ui/Term.tsx";

const maxRowCount = 12;

/** Compares the optimal allocations for best-arm identification and for regret minimisation. */
export function Proportions({ validated }: { validated: ValidatedExperiment }) {
  const { identification, lowerBound, unstructuredBound, means = [] } = validated.properties;
  if (!identification) {
    const bestMean = means.reduce((max, mean) => Math.max(max, mean), Number.NEGATIVE_INFINITY);
    const isTied = means.indexOf(bestMean) !== means.lastIndexOf(bestMean);
    return isTied ? <p class="help">Arms tie for the best, so a run may never stop.</p> : null;
  }
  const { characteristicTime, weights, samples } = identification;
  const getWeight = (arm: number) => weights[arm] ?? 0;
  const topArms = [...weights.keys()]
    .sort((a, b) => getWeight(b) - getWeight(a))
    .slice(0, maxRowCount);
  const maxWeight = getWeight(topArms[0] ?? 0);
  const formatPulls = (pulls?: number | null) =>
    pulls === null ? "all the rest" : formatNumber(pulls ?? 0);
  return (
    <>
      <p class="story" role="status">
        The <Term name="characteristic time" /> is <b>{formatNumber(characteristicTime, 4)}</b>
        {samples !== undefined && (
          <>
            , so no rule can average under <b>{formatNumber(samples, 4)}</b> samples
          </>
        )}
        .
      </p>
      <table class="proportions">
        <thead>
          <tr>
            <th scope="col">Arm</th>
            <th scope="col" class="bar">
              Share, to find the best
            </th>
            <th
              scope="col"
              title={`The ${unstructuredBound ? "Graves–Lai" : "Lai–Robbins"} allocation`}
            >
              Pulls per ln n, for regret
            </th>
          </tr>
        </thead>
        <tbody>
          {[...topArms]
            .sort((a, b) => a - b)
            .map((arm) => (
              <tr key={arm}>
                <th scope="row">{formatArmName(validated, arm)}</th>
                <td class="bar" style={{ "--share": getWeight(arm) / maxWeight }}>
                  {formatPercent(getWeight(arm) < 1e-6 ? 0 : getWeight(arm))}
                </td>
                <td>{formatPulls(lowerBound?.allocation[arm])}</td>
              </tr>
            ))}
        </tbody>
      </table>
      {weights.length > maxRowCount && (
        <p class="help">Of {formatCount(weights.length)} arms, these have the largest shares.</p>
      )}
    </>
  );
}
