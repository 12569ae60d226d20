import { useRef, useState } from "preact/hooks";
import { asRecord } from "../../engine/util/json-access.ts";
import { Field } from "../../families/shared/Fields.tsx";
import { useField } from "../../families/shared/use-field.ts";
import { useLab } from "../../state/context.ts";
import { type Draft, type Path, withValue } from "../../state/draft.ts";
import { withVariables } from "../../state/sweep.ts";
import { IconButton } from "../../ui/IconButton.tsx";

/** Replaces a policy's parameters, and removes the sweep variables of the removed ones. */
export function withParameters(draft: Draft, policyIndex: number, parameters: object): Draft {
  const prefix = `policies[${policyIndex}].parameters.`;
  const retainedPaths = Object.keys(parameters).map((name) => prefix + name);
  return withVariables(
    withValue(
      draft,
      ["policies", policyIndex, "parameters"],
      retainedPaths.length > 0 ? parameters : undefined,
    ),
    (variables) =>
      variables.filter(({ path }) => !path.startsWith(prefix) || retainedPaths.includes(path)),
  );
}

export function CustomParameters({ index }: { index: number }) {
  const lab = useLab();
  const path = ["policies", index, "parameters"];
  const parameters = asRecord(useField(path).value);
  const setParameters = (newParameters: object) =>
    lab.editDraft((draft) => withParameters(draft, index, newParameters));
  const [name, setName] = useState("");
  const [errorMessage, setErrorMessage] = useState("");

  // A <form> is not used, since a sandboxed frame blocks its submission.
  function addParameter() {
    const key = name.trim();
    if (!/^[A-Za-z]\w{0,29}$/.test(key))
      return setErrorMessage(
        "A name is a letter from A to Z, then letters, digits or underscores.",
      );
    if (Object.hasOwn(parameters, key)) return setErrorMessage(`There already is a ${key}.`);
    setParameters({ ...parameters, [key]: 1 });
    setName("");
    setErrorMessage("");
  }

  return (
    <>
      {Object.keys(parameters).map((key) => (
        <div key={key} class="own-parameter">
          <CustomParameterField path={[...path, key]} name={key} value={parameters[key]} />
          <IconButton
            icon="close"
            label={`Remove the parameter ${key}`}
            onClick={() => setParameters(withValue(parameters, [key], undefined))}
          />
        </div>
      ))}
      <div class="own-parameter">
        <input
          type="text"
          aria-label="Name of a new parameter"
          placeholder="A new parameter's name"
          autoCapitalize="off"
          spellcheck={false}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && addParameter()}
        />
        <IconButton icon="plus" label="Add the parameter" onClick={addParameter} />
      </div>
      {errorMessage && (
        <p class="message" role="alert">
          {errorMessage}
        </p>
      )}
    </>
  );
}

/**
 * The slider extends to a power of ten beyond `value`. It is rescaled only if `value` is outside
 * its range, or is non-zero with a magnitude below 1/1001 of its maximum.
 */
function CustomParameterField({ path, name, value }: { path: Path; name: string; value: unknown }) {
  const sliderRangeRef = useRef<[number, number] | undefined>(undefined);
  const [low, high] = sliderRangeRef.current ?? [0, 0];
  const isOutOfRange = (candidateValue: number) =>
    candidateValue < low ||
    candidateValue > high ||
    (candidateValue !== 0 && Math.abs(candidateValue) < high / 1001);
  if (typeof value === "number" && (!sliderRangeRef.current || isOutOfRange(value))) {
    const limit = 10 ** Math.ceil(Math.log10(1.5 * Math.abs(value) || 1));
    sliderRangeRef.current = [value < 0 ? -limit : 0, limit];
  }
  const help = `The code reads it as parameters.${name}.`;
  return (
    <Field
      path={path}
      parameter={{
        key: name,
        label: name,
        type: "number",
        required: true,
        help,
        slider: sliderRangeRef.current,
      }}
    />
  );
}
