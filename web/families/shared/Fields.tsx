// Forms generated from the catalogue's parameter declarations.

import type { ComponentChildren } from "preact";
import type { Parameter } from "../../engine/catalogue/types.ts";
import { getKind } from "../../engine/util/json-access.ts";
import { useLab } from "../../state/context.ts";
import { type Draft, type Path, withValue } from "../../state/draft.ts";
import { findEditError } from "../../state/edit-validation.ts";
import type { MenuChoice } from "../../state/menu-choice.ts";
import { lazy } from "../../ui/lazy.tsx";
import { Select } from "../../ui/Select.tsx";
import { ChoiceSelect } from "./ChoiceSelect.tsx";
import { Message } from "./Message.tsx";
import { NumberInput } from "./NumberInput.tsx";
import { getResolvedValue } from "./remarks.ts";
import { Slider } from "./Slider.tsx";
import { useSliderRange } from "./slider-range.ts";
import { type FieldState, useField } from "./use-field.ts";

const TableInput = lazy(async () => (await import("./TableInput.tsx")).TableInput);

interface FieldsProps {
  /** Path of the object that holds the parameters. */
  path: Path;
  parameters: Parameter[];
  withHelp?: boolean;
  /** Adapts the rest of the draft when another kind is selected. */
  adapt?: MenuChoice["adapt"];
}

export function Fields({ path, parameters, withHelp, adapt }: FieldsProps) {
  return (
    <>
      {parameters.map((parameter) => {
        const { key, type, fields } = parameter;
        const sharedProps = { path: [...path, key], withHelp };
        // Names are imported from a file, and NameList shows them.
        if (type === "texts") return null;
        if (fields) return <Fields key={key} {...sharedProps} parameters={fields} />;
        if (type === "kind")
          return <KindFields key={key} {...sharedProps} parameter={parameter} adapt={adapt} />;
        return <Field key={key} {...sharedProps} parameter={parameter} />;
      })}
    </>
  );
}

interface FieldProps {
  path: Path;
  parameter: Parameter;
  withHelp?: boolean;
  /** Rendered in the slider's position. */
  children?: ComponentChildren;
}

/** A menu of kinds, and the selected kind's fields. */
function KindFields({
  path,
  parameter: { label, help, kinds = [], required },
  withHelp,
  adapt,
}: FieldProps & Pick<FieldsProps, "adapt">) {
  const field = useField(path);
  const selectedKind = kinds.find(({ kind }) => kind === getKind(field.value));
  const options = kinds.map(({ kind, title }) => ({ value: kind, text: title }));
  const key = String(path.at(-1));
  const getChoice = (_: Draft, to: string): MenuChoice => ({
    menu: key,
    from: selectedKind?.kind ?? "",
    to,
    keys: [key],
    createInitial: () => (to ? { [key]: { kind: to } } : {}),
    adapt,
  });
  return (
    <>
      <div class="field wide" title={selectedKind?.summary ?? help}>
        <label for={field.id}>{label}</label>
        <ChoiceSelect
          id={field.id}
          label={label}
          value={selectedKind?.kind ?? ""}
          options={required ? options : [{ value: "", text: "None" }, ...options]}
          getChoice={getChoice}
        />
        <Message field={field} />
      </div>
      {selectedKind && (
        <Fields path={path} parameters={selectedKind.parameters} withHelp={withHelp} />
      )}
    </>
  );
}

export function Field({ path, parameter, withHelp, children }: FieldProps) {
  const field = useField(path);
  const { label, help, slider, auto, type } = parameter;
  const lab = useLab();
  const resolvedText = lab.error.value ? undefined : getResolvedValue(lab.validated.value, path);
  const autoValue = Number.isFinite(Number(resolvedText)) ? Number(resolvedText) : undefined;
  const range = useSliderRange(parameter, [
    typeof field.value === "number" ? field.value : autoValue,
  ]);
  return (
    <div class="field" title={withHelp ? undefined : help}>
      <label for={field.id}>{label}</label>
      {slider && (
        <Slider
          field={field}
          label={label}
          {...range}
          resolved={autoValue}
          isInteger={type === "integer"}
        />
      )}
      {children}
      <FieldControl field={field} parameter={parameter} resolved={resolvedText} />
      <Message field={field} />
      {withHelp && (
        <p class="help">
          {help}
          {type === "perArm" && " One number, or one for each arm."}
          {auto && ` ${parameter.default === "auto" ? "Blank" : "“auto”"} means ${auto}.`}
          {resolvedText && <b> Here it is {resolvedText}.</b>}
        </p>
      )}
    </div>
  );
}

function FieldControl({
  field,
  parameter,
  resolved,
}: {
  field: FieldState;
  parameter: Parameter;
  resolved?: string;
}) {
  const lab = useLab();
  const value = field.value ?? parameter.default;
  const commitValue = (newValue: unknown) => {
    field.set(newValue);
    field.endGesture();
  };
  if (parameter.type === "flag") {
    return (
      <input
        id={field.id}
        type="checkbox"
        checked={value === true}
        onChange={(event) => commitValue(event.currentTarget.checked)}
      />
    );
  }
  if (parameter.choices) {
    const options = parameter.choices.map((choice) => ({ value: choice, text: choice }));
    return (
      <Select
        id={field.id}
        label={parameter.label}
        value={String(value)}
        options={options}
        getDisabledReason={(choice) =>
          findEditError(lab, (draft) => withValue(draft, field.path, choice))
        }
        onChange={commitValue}
      />
    );
  }
  if (parameter.type === "table") return <TableInput field={field} parameter={parameter} />;
  return <NumberInput field={field} parameter={parameter} resolved={resolved} />;
}
