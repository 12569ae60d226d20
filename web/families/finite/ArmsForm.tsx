import { getParameter } from "../../engine/catalogue/lookup.ts";
import type { Parameter } from "../../engine/catalogue/types.ts";
import { getKind } from "../../engine/util/json-access.ts";
import { useLab } from "../../state/context.ts";
import { withValue } from "../../state/draft.ts";
import { capitalise } from "../../ui/format.ts";
import { AdvancedSettings } from "../shared/AdvancedSettings.tsx";
import { Fields } from "../shared/Fields.tsx";
import { ModeSelect, RequiredFields } from "../shared/forms.tsx";
import type { FormProps } from "../shared/page.ts";
import { StructureForm } from "../structured/StructureForm.tsx";
import { withoutStructure } from "../structured/structures.ts";
import { ArmList } from "./ArmList.tsx";
import { createMeansChoice, getMeansMode } from "./arms.ts";
import { GoalForm } from "./GoalForm.tsx";
import { MeansPreview } from "./MeansPreview.tsx";
import { PlanButton } from "./PlanButton.tsx";

const armKeys = ["means", "arms", "prior", "names", "structure", "trials"];

const isOptional = (parameter: Parameter) => !parameter.required && parameter.default === undefined;

export function ArmsForm({ kind, environment }: FormProps) {
  const lab = useLab();
  const meansParameter = getParameter(kind.parameters, "means");
  const generators = meansParameter.kinds ?? [];
  const { means } = environment;
  const generator = generators.find((entry) => entry.kind === getKind(means));
  const mode = getMeansMode(environment);
  const resolvedMeans = lab.validated.value?.properties.means;
  const structureParameter = kind.parameters.find(({ key }) => key === "structure");

  const otherParameters = kind.parameters.filter(({ key }) => !armKeys.includes(key));
  const optionalParameters = [
    ...(structureParameter ? [structureParameter] : []),
    ...otherParameters.filter(isOptional),
  ];
  const isUsed = optionalParameters.some(({ key }) => environment[key] !== undefined);
  const summary = capitalise(optionalParameters.map(({ label }) => label.toLowerCase()).join(", "));

  const convertToList = () =>
    lab.selectOption((draft) => ({ ...createMeansChoice(draft, "list"), isStale: () => true }));

  const modes = [
    { kind: "list", title: "Listed one by one" },
    ...generators,
    { kind: "prior", title: "From a prior, each run" },
  ];
  return (
    <>
      <ModeSelect
        label="Means"
        name="How the means are given"
        value={mode}
        modes={modes}
        getChoice={createMeansChoice}
      />
      {Array.isArray(means) && <ArmList means={means} parameter={meansParameter} />}
      {environment.trials !== undefined && lab.validated.value?.properties.observedArms && (
        <PlanButton isFromCounts />
      )}
      {generator && <Fields path={["environment", "means"]} parameters={generator.parameters} />}
      {generator && resolvedMeans && <MeansPreview means={resolvedMeans} />}
      {generator && resolvedMeans && (
        <button type="button" onClick={convertToList}>
          Edit these one by one
        </button>
      )}
      {mode === "prior" && <RequiredFields kind={kind} keys={["arms", "prior"]} />}
      {mode !== "list" && environment.names !== undefined && (
        <button
          type="button"
          onClick={() =>
            lab.editDraft((draft) => withValue(draft, ["environment", "names"], undefined))
          }
        >
          Remove the arms' names
        </button>
      )}
      <Fields
        path={["environment"]}
        parameters={otherParameters.filter((parameter) => !isOptional(parameter))}
      />
      <AdvancedSettings summary={summary} isUsed={isUsed}>
        {structureParameter && (
          <StructureForm parameter={structureParameter} traits={kind.traits} />
        )}
        <Fields
          path={["environment"]}
          parameters={otherParameters.filter(isOptional)}
          adapt={withoutStructure}
        />
      </AdvancedSettings>
      <GoalForm />
    </>
  );
}

export function TableForm({ kind }: FormProps) {
  return (
    <Fields path={["environment"]} parameters={[getParameter(kind.parameters, "table")]} withHelp />
  );
}

export function OutcomesForm(props: FormProps) {
  return (
    <>
      <TableForm {...props} />
      <GoalForm />
    </>
  );
}
