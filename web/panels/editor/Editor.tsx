import { useContext, useMemo, useState } from "preact/hooks";
import { catalogue, getEnvironmentKind, getParameter } from "../../engine/catalogue/lookup.ts";
import { createEnvironmentChoice, setValue } from "../../families/edits.ts";
import { forms, getStarter } from "../../families/registry.ts";
import { Field } from "../../families/shared/Fields.tsx";
import { type DataRequest, FormContext } from "../../families/shared/form-context.ts";
import { DataButton, PlainForm } from "../../families/shared/forms.tsx";
import { useLab } from "../../state/context.ts";
import { ControlsContext } from "../../state/controls.ts";
import { withValue } from "../../state/draft.ts";
import { findChoiceError } from "../../state/edit-validation.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { Term } from "../../ui/Term.tsx";
import { KindButton } from "./KindButton.tsx";
import { NameList } from "./NameList.tsx";
import { Policies } from "./Policies.tsx";
import { SweepForm } from "./SweepForm.tsx";

const DataDialog = lazy(async () => (await import("../data/DataDialog.tsx")).DataDialog);

/** Adds the import purpose if the requested field is one of the environment's data tables. */
function withPurpose(request: DataRequest, kind = ""): DataRequest {
  const { source, path } = request;
  const purpose = path?.[0] === "environment" && getStarter(kind).tables?.[String(path.at(-1))];
  return purpose ? { source, purpose } : request;
}

export function Editor() {
  const lab = useLab();
  const [request, setRequest] = useState<DataRequest>();
  const formServices = useMemo(() => {
    const importData = (dataRequest: DataRequest) =>
      setRequest(withPurpose(dataRequest, lab.draft.peek()?.environment.kind));
    return { setValue, importData };
  }, [lab]);
  return (
    <FormContext.Provider value={formServices}>
      <EditorCards />
      {request && <DataDialog {...request} onClose={() => setRequest(undefined)} />}
    </FormContext.Provider>
  );
}

function EditorCards() {
  const lab = useLab();
  const controls = useContext(ControlsContext);
  const draft = lab.draft.value;
  const validatedExperiment = lab.validated.value;
  if (!draft || !validatedExperiment) return null;
  const kind = getEnvironmentKind(draft.environment.kind);
  const Form = forms[kind.kind] ?? PlainForm;
  const getFieldProps = (key: string) => ({
    path: [key],
    parameter: getParameter(catalogue.document, key),
  });
  const canSweep =
    controls.includes("simulation") &&
    (controls.includes("environment") || controls.includes("policies"));
  const randomiseSeed = () =>
    lab.editDraft((currentDraft) =>
      withValue(currentDraft, ["seed"], 1 + Math.floor(Math.random() * 999_999)),
    );
  return (
    <div class="editor">
      {controls.includes("environment") && (
        <div class="card">
          <div class="card-head">
            <h2>Environment</h2>
            <KindButton
              icon="down"
              text={kind.title}
              label={`Environment kind: ${kind.title}`}
              title="Choose an environment"
              kinds={catalogue.environments}
              current={kind.kind}
              getDisabledReason={(newKind) =>
                findChoiceError(lab, (currentDraft) =>
                  createEnvironmentChoice(currentDraft, newKind),
                )
              }
              onChoose={(newKind) =>
                lab.selectOption((currentDraft) => createEnvironmentChoice(currentDraft, newKind))
              }
            />
          </div>
          <p class="muted summary">
            {kind.summary} <DataButton label="Use your own data" />
          </p>
          <Form kind={kind} environment={draft.environment} />
          <NameList environment={draft.environment} />
        </div>
      )}
      {controls.includes("policies") && <Policies policies={draft.policies} environment={kind} />}
      {controls.includes("simulation") && (
        <div class="card">
          <h2>Simulation</h2>
          <p class="muted">
            Each <Term name="run" /> lasts for the <Term name="horizon" />, and the{" "}
            <Term name="seed" /> fixes its random numbers.
          </p>
          <Field {...getFieldProps("horizon")} />
          <Field {...getFieldProps("runs")} />
          <Field {...getFieldProps("seed")}>
            <IconButton icon="dice" label="New seed" text onClick={randomiseSeed} />
          </Field>
        </div>
      )}
      {canSweep && <SweepForm draft={draft} validated={validatedExperiment} />}
    </div>
  );
}
