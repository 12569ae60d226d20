import { useContext } from "preact/hooks";
import { getParameter } from "../../engine/catalogue/lookup.ts";
import type { EnvironmentKind, Kind } from "../../engine/catalogue/types.ts";
import { ChoiceSelect, type ChoiceSelectProps } from "./ChoiceSelect.tsx";
import { Fields } from "./Fields.tsx";
import { type DataRequest, FormContext } from "./form-context.ts";
import type { FormProps } from "./page.ts";

/** A form with every parameter that the catalogue declares. */
export function PlainForm({ kind }: FormProps) {
  const hasTables = kind.parameters.some(({ type }) => type === "table");
  return <Fields path={["environment"]} parameters={kind.parameters} withHelp={hasTables} />;
}

/** Fields for the parameters that the form's current mode requires. */
export function RequiredFields({ kind, keys }: { kind: EnvironmentKind; keys: string[] }) {
  const parameters = keys.map((key) => ({ ...getParameter(kind.parameters, key), required: true }));
  return <Fields path={["environment"]} parameters={parameters} />;
}

interface ModeProps {
  label: string;
  /** Accessible name, if `label` is too short. */
  name?: string;
  value: string;
  modes: Pick<Kind, "kind" | "title">[];
  getChoice: ChoiceSelectProps["getChoice"];
}

export function ModeSelect({ label, name = label, value, modes, getChoice }: ModeProps) {
  const options = modes.map(({ kind, title }) => ({ value: kind, text: title }));
  return (
    <div class="field wide">
      <span>{label}</span>
      <ChoiceSelect label={name} value={value} options={options} getChoice={getChoice} />
    </div>
  );
}

export const groundTruthModes = [
  { kind: "fixed", title: "Fixed values" },
  { kind: "prior", title: "From a prior, each run" },
];

/** Opens the import dialog. */
export function DataButton({ label, ...request }: DataRequest & { label: string }) {
  const { importData } = useContext(FormContext);
  return (
    <button type="button" onClick={() => importData?.(request)}>
      {label}
    </button>
  );
}
