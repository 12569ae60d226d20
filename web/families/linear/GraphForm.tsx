import { getParameter } from "../../engine/catalogue/lookup.ts";
import { getKind } from "../../engine/util/json-access.ts";
import { Fields } from "../shared/Fields.tsx";
import { groundTruthModes, ModeSelect, RequiredFields } from "../shared/forms.tsx";
import type { FormProps } from "../shared/page.ts";
import { createNodeMeansChoice, createShapeChoice } from "./family.ts";

export function GraphForm({ kind, environment }: FormProps) {
  const graphKinds = getParameter(kind.parameters, "graph").kinds ?? [];
  const graphKind = graphKinds.find((entry) => entry.kind === getKind(environment.graph));
  const { prior } = environment;

  return (
    <div class="stack">
      <ModeSelect
        label="Graph"
        value={graphKind?.kind ?? ""}
        modes={graphKinds}
        getChoice={createShapeChoice}
      />
      {graphKind && <Fields path={["environment", "graph"]} parameters={graphKind.parameters} />}
      <ModeSelect
        label="Node means"
        value={prior ? "prior" : "fixed"}
        modes={groundTruthModes}
        getChoice={createNodeMeansChoice}
      />
      <RequiredFields kind={kind} keys={[prior ? "prior" : "means", "variance"]} />
    </div>
  );
}
