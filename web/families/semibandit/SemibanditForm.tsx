import { Fields } from "../shared/Fields.tsx";
import { ModeSelect, RequiredFields } from "../shared/forms.tsx";
import type { FormProps } from "../shared/page.ts";
import { createGraphChoice, createLossesChoice, getGraphMode, getLossMode } from "./family.ts";

const graphModes = [
  { kind: "grid", title: "Grid", keys: ["rows", "cols"] },
  { kind: "stages", title: "Binomial bridge", keys: ["stages"] },
  { kind: "edges", title: "Your own", keys: ["edges"] },
];

const lossModes = [
  { kind: "means", title: "Random, with fixed means" },
  { kind: "switching", title: "Switching" },
  { kind: "table", title: "A table" },
];

export function SemibanditForm({ kind, environment }: FormProps) {
  const getParameters = (keys: string[]) => kind.parameters.filter(({ key }) => keys.includes(key));
  const availableGraphs = graphModes.filter(({ keys }) => getParameters(keys).length > 0);
  const graphMode = availableGraphs.find((mode) => mode.kind === getGraphMode(environment));
  const lossMode = getLossMode(environment);

  return (
    <div class="stack">
      {graphMode && (
        <ModeSelect
          label="Graph"
          value={graphMode.kind}
          modes={availableGraphs}
          getChoice={createGraphChoice}
        />
      )}
      <RequiredFields
        kind={kind}
        keys={graphMode?.keys ?? getParameters(["m", "size"]).map(({ key }) => key)}
      />
      {graphMode?.kind === "edges" && (
        <Fields path={["environment"]} parameters={getParameters(["source", "sink"])} />
      )}
      <ModeSelect
        label="Losses"
        value={lossMode}
        modes={lossModes}
        getChoice={createLossesChoice}
      />
      {lossMode === "table" ? (
        <RequiredFields kind={kind} keys={["table"]} />
      ) : (
        <Fields path={["environment"]} parameters={getParameters([lossMode])} withHelp />
      )}
    </div>
  );
}
