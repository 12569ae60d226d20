import type { Parameter } from "../../engine/catalogue/types.ts";
import { getKind } from "../../engine/util/json-access.ts";
import { useLab } from "../../state/context.ts";
import { lazy } from "../../ui/lazy.tsx";
import { ChoiceSelect } from "../shared/ChoiceSelect.tsx";
import { Fields } from "../shared/Fields.tsx";
import { Message } from "../shared/Message.tsx";
import { useField } from "../shared/use-field.ts";
import { createStructureChoice, supportsRewards, withProjectedMeans } from "./structures.ts";

const BoundPanel = lazy(async () => (await import("./BoundPanel.tsx")).BoundPanel);

const structurePath = ["environment", "structure"];

export function StructureForm({ parameter, traits }: { parameter: Parameter; traits: string[] }) {
  const lab = useLab();
  const field = useField(structurePath);
  const validatedExperiment = lab.validated.value;
  const resolvedMeans = validatedExperiment?.properties.means;
  const selectedKind = parameter.kinds?.find(({ kind }) => kind === getKind(field.value));
  const availableKinds =
    parameter.kinds?.filter(
      ({ kind }) => supportsRewards(kind, traits) || kind === selectedKind?.kind,
    ) ?? [];
  if (!resolvedMeans && !selectedKind) return null;

  const projectMeans = () =>
    lab.editDraft((draft) =>
      withProjectedMeans(
        lab.engine,
        draft,
        Array.isArray(draft.environment.means) ? draft.environment.means : resolvedMeans,
      ),
    );

  return (
    <>
      <div class="field wide" title={parameter.help}>
        <label for={field.id}>{parameter.label}</label>
        <ChoiceSelect
          id={field.id}
          label={parameter.label}
          value={selectedKind?.kind ?? ""}
          options={[
            { value: "", text: "None" },
            ...availableKinds.map(({ kind, title }) => ({ value: kind, text: title })),
          ]}
          getChoice={createStructureChoice}
        />
        <Message field={field} />
      </div>
      {lab.error.value?.code === "outside-structure" && (
        <button type="button" onClick={projectMeans}>
          Move the means to the nearest fit
        </button>
      )}
      {selectedKind && <p class="help">{selectedKind.summary}</p>}
      {selectedKind && <Fields path={structurePath} parameters={selectedKind.parameters} />}
      {selectedKind && validatedExperiment && resolvedMeans && (
        <BoundPanel validated={validatedExperiment} means={resolvedMeans} />
      )}
    </>
  );
}
