import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { getCustomName } from "../../state/display-names.ts";
import { formatNumber, formatPercent } from "../../ui/format.ts";
import { Column } from "./Column.tsx";

interface ArmTradeoff {
  arm: number;
  expectedRegret?: number;
  information?: number;
  probability?: number;
}

/** Table of each arm's expected regret, information gain and probability of being played. */
export function Tradeoff({
  frame: { arms },
  validated,
  noun = "Arm",
}: {
  frame: { arms: ArmTradeoff[] };
  validated: ValidatedExperiment;
  noun?: string;
}) {
  const renderCell = (entry: ArmTradeoff, key: "expectedRegret" | "information") => {
    const maxValue = Math.max(...arms.map((otherEntry) => otherEntry[key] ?? 0));
    return (
      <td class="bar" style={{ "--share": (entry[key] ?? 0) / (maxValue || 1) }}>
        {formatNumber(entry[key] ?? 0, 2)}
      </td>
    );
  };
  return (
    <Column>
      <table class="proportions">
        <thead>
          <tr>
            <th scope="col">{noun}</th>
            <th scope="col" class="bar">
              Expected regret
            </th>
            <th scope="col" class="bar">
              Information
            </th>
            <th scope="col">Probability</th>
          </tr>
        </thead>
        <tbody>
          {arms.map((entry) => (
            <tr key={entry.arm}>
              <th scope="row">
                {getCustomName(validated, entry.arm) ?? `${noun} ${entry.arm + 1}`}
              </th>
              {renderCell(entry, "expectedRegret")}
              {renderCell(entry, "information")}
              <td>{entry.probability ? <b>{formatPercent(entry.probability)}</b> : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Column>
  );
}
