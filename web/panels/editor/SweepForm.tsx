import type { Variable } from "#generated/document.ts";
import { catalogue, getParameter } from "../../engine/catalogue/lookup.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { createGapChoice, getListedMeans } from "../../families/finite/arms.ts";
import { Message } from "../../families/shared/Message.tsx";
import { NumberInput } from "../../families/shared/NumberInput.tsx";
import { useField } from "../../families/shared/use-field.ts";
import { useLab } from "../../state/context.ts";
import { useIsEditable } from "../../state/controls.ts";
import { findParameter, formatPathName } from "../../state/display-names.ts";
import { type Draft, parsePath } from "../../state/draft.ts";
import { DraftReconciler } from "../../state/draft-reconciler.ts";
import { findChoiceError, findEditError } from "../../state/edit-validation.ts";
import {
  type AxisName,
  getAxisVariables,
  getSweepVariables,
  isSwept,
  translatePath,
  withVariables,
} from "../../state/sweep.ts";
import { findSweepTarget, listSweepTargets } from "../../state/variables.ts";
import { getDistinguishingDigits } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { Menu, Select } from "../../ui/Select.tsx";
import { withNewVariable } from "./initial-range.ts";

const gapOption = "gap";

const spacingOptions = [
  { value: "linear", text: "Linear" },
  { value: "log", text: "Log" },
  { value: "list", text: "List" },
];

export function SweepForm({ draft, validated }: { draft: Draft; validated: ValidatedExperiment }) {
  const lab = useLab();
  const sweepField = useField(["sweep"]);
  const isEditable = useIsEditable();
  const sweptVariables = getSweepVariables(draft);
  // While the draft is invalid, its policy indices may differ from the validated experiment's.
  const toDraftPath = (path: string) => translatePath(path, validated.experiment, draft);
  const options = listSweepTargets(validated).flatMap(({ path, name, owner }) => {
    const draftPath = toDraftPath(path);
    return draftPath && isEditable(draftPath) && !isSwept(draft, draftPath)
      ? { value: path, text: name, group: owner }
      : [];
  });
  if (
    isEditable("environment") &&
    getListedMeans(draft) &&
    findParameter(draft, ["environment", "means"])?.parameter.kinds
  )
    options.unshift({ value: gapOption, text: "Gap, with one best arm", group: "Environment" });
  /** `option` is a path in the validated experiment. */
  const addVariable = (
    currentDraft: Draft,
    reconciler: DraftReconciler,
    axis: AxisName,
    option: string,
  ) => {
    const [target, path] = [findSweepTarget(validated, option), toDraftPath(option)];
    return target && path
      ? withNewVariable(currentDraft, reconciler, { axis, path, target, validated })
      : currentDraft;
  };
  const renderAddMenu = (axis: AxisName, label: string) => (
    <Menu
      label={label}
      options={options}
      getDisabledReason={(option) =>
        option === gapOption
          ? findChoiceError(lab, (currentDraft) => createGapChoice(currentDraft, axis))
          : findEditError(lab, (currentDraft, reconciler) =>
              addVariable(currentDraft, reconciler, axis, option),
            )
      }
      onChange={(option) =>
        option === gapOption
          ? lab.selectOption((currentDraft) => createGapChoice(currentDraft, axis))
          : lab.editDraft((currentDraft) =>
              addVariable(
                currentDraft,
                new DraftReconciler(lab.engine, { validated }),
                axis,
                option,
              ),
            )
      }
    />
  );
  return (
    <div class="card">
      <div class="card-head">
        <h2>Sweep</h2>
        {sweptVariables.length === 0 && renderAddMenu("x", "Vary a number")}
      </div>
      {sweptVariables.length === 0 && (
        <p class="muted">
          Repeat the experiment over a range. One variable gives curves, and two a heat map.
        </p>
      )}
      <AxisForm draft={draft} validated={validated} axis="x" />
      <AxisForm draft={draft} validated={validated} axis="y" />
      <Message field={sweepField} />
      {sweptVariables.length > 0 && (
        <div class="row nowrap adders">
          {renderAddMenu("x", "Add to the x axis")}
          {renderAddMenu("y", "Add to the y axis")}
        </div>
      )}
    </div>
  );
}

interface AxisProps {
  draft: Draft;
  validated: ValidatedExperiment;
  axis: AxisName;
}

function AxisForm(props: AxisProps) {
  const field = useField(["sweep", props.axis]);
  const isEditable = useIsEditable();
  return (
    <>
      {getAxisVariables(props.draft, props.axis).map(
        (variable, index) =>
          isEditable(variable.path) && (
            <VariableForm key={variable.path} {...props} variable={variable} index={index} />
          ),
      )}
      <Message field={field} />
    </>
  );
}

function VariableForm({
  draft,
  validated,
  axis,
  variable,
  index,
}: AxisProps & { variable: Variable; index: number }) {
  const lab = useLab();
  const { path } = variable;
  const target = findParameter(draft, parsePath(path));
  const name = formatPathName(draft, parsePath(path));
  const variablePath = ["sweep", axis, index];
  const withReplacement = (currentDraft: Draft, ...replacements: Variable[]) =>
    withVariables(currentDraft, (variables) =>
      variables.flatMap((candidate) => (candidate.path === path ? replacements : [candidate])),
    );

  function withSpacing(currentDraft: Draft, spacing: string): Draft {
    const validatedPath = translatePath(path, draft, validated.experiment);
    const values =
      validated.axes?.[axis]?.variables.find((candidate) => candidate.path === validatedPath)
        ?.values ?? [];
    if (spacing === "list")
      return withReplacement(currentDraft, {
        path,
        values: values.map((value) =>
          Number(value.toPrecision(Math.max(6, getDistinguishingDigits(values)))),
        ),
      });
    const { from = values[0], to = values.at(-1), steps = values.length } = variable;
    const isLog = spacing === "log";
    return withReplacement(currentDraft, {
      path,
      from: isLog && from === 0 && to ? to / 100 : from,
      to,
      steps,
      scale: isLog ? "log" : "linear",
    });
  }

  const keys = variable.from === undefined ? ["values"] : ["from", "to", "steps"];
  const fields = Object.fromEntries(
    ["path", "values", "from", "to", "steps"].map((key) => [key, useField([...variablePath, key])]),
  );
  return (
    <fieldset class="variable" aria-label={`Sweep of ${name}`}>
      <div class="row nowrap">
        <span class="axis-name">{axis}</span>
        <b>{name}</b>
        <Select
          label={`Spacing of ${name}`}
          value={keys.length === 1 ? "list" : (variable.scale ?? "linear")}
          options={spacingOptions}
          getDisabledReason={(spacing) =>
            findEditError(lab, (currentDraft) => withSpacing(currentDraft, spacing))
          }
          onChange={(spacing) =>
            lab.editDraft((currentDraft) => withSpacing(currentDraft, spacing))
          }
        />
        <IconButton
          icon="close"
          label={`Stop sweeping ${name}`}
          onClick={() => lab.editDraft((currentDraft) => withReplacement(currentDraft))}
        />
      </div>
      <div class="row nowrap">
        {keys.map((key) => {
          const parameter = { ...getParameter(catalogue.variable, key), required: true };
          const field = fields[key];
          return (
            field && (
              <div key={key} class="bound">
                <label for={field.id}>{parameter.label}</label>
                <NumberInput
                  field={field}
                  parameter={
                    key !== "values" && target?.parameter.type === "integer"
                      ? { ...parameter, type: "integer" }
                      : parameter
                  }
                />
              </div>
            )
          );
        })}
      </div>
      {Object.entries(fields).map(([key, field]) => (
        <Message key={key} field={field} />
      ))}
    </fieldset>
  );
}
