import { getParameter } from "../../engine/catalogue/lookup.ts";
import { getKind } from "../../engine/util/json-access.ts";
import { AdvancedSettings } from "../shared/AdvancedSettings.tsx";
import { Fields } from "../shared/Fields.tsx";
import { groundTruthModes, ModeSelect, RequiredFields } from "../shared/forms.tsx";
import type { FormProps } from "../shared/page.ts";
import { createActionSetChoice, createThetaChoice } from "./family.ts";

const delayKeys = ["batch", "delay"];

export function LinearForm({ kind, environment }: FormProps) {
  const actionSetKinds = getParameter(kind.parameters, "actionSet").kinds ?? [];
  const actionSetKind = actionSetKinds.find(
    (entry) => entry.kind === getKind(environment.actionSet),
  );
  const { prior } = environment;
  const hasDimension = actionSetKind || "dimension" in environment;
  return (
    <>
      <ModeSelect
        label="Action set"
        value={actionSetKind?.kind ?? "list"}
        modes={[{ kind: "list", title: "An explicit list" }, ...actionSetKinds]}
        getChoice={createActionSetChoice}
      />
      <div class="stack">
        {actionSetKind ? (
          <Fields path={["environment", "actionSet"]} parameters={actionSetKind.parameters} />
        ) : (
          <RequiredFields kind={kind} keys={["actions"]} />
        )}
        <ModeSelect
          label="Parameter"
          value={prior ? "prior" : "fixed"}
          modes={groundTruthModes}
          getChoice={createThetaChoice}
        />
        <RequiredFields
          kind={kind}
          keys={prior ? [...(hasDimension ? ["dimension"] : []), "prior"] : ["theta"]}
        />
      </div>
      <Fields
        path={["environment"]}
        parameters={kind.parameters.filter(({ key }) => key === "variance")}
      />
      <AdvancedSettings
        summary="Late feedback"
        isUsed={delayKeys.some((key) => environment[key] !== undefined)}
      >
        <Fields
          path={["environment"]}
          parameters={kind.parameters.filter(({ key }) => delayKeys.includes(key))}
        />
      </AdvancedSettings>
    </>
  );
}
