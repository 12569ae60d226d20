import { useContext, useId } from "preact/hooks";
import { asArray } from "../../engine/util/json-access.ts";
import { useLab } from "../../state/context.ts";
import { formatReason } from "../../state/display-names.ts";
import { formatPath, getValueAtPath, type Path } from "../../state/draft.ts";
import { isSwept } from "../../state/sweep.ts";
import { toSentence } from "../../ui/format.ts";
import { getCommaHint } from "../../ui/parse.ts";
import { FormContext } from "./form-context.ts";

/**
 * The state of the draft's value at `path`, with the message of any error at or below that path.
 */
export function useField(path: Path) {
  const lab = useLab();
  const { setValue } = useContext(FormContext);
  const id = useId();
  const draft = lab.draft.value;
  const value = getValueAtPath(draft, path);
  const fieldPath = formatPath(path);
  const error = lab.error.value;
  const indexMatch = error?.path.startsWith(fieldPath)
    ? /^(?:\[(\d+)\])?(?:\[(\d+)\])?$/.exec(error.path.slice(fieldPath.length))
    : null;
  const levelNames = Array.isArray(asArray(value)[0]) ? ["row", "entry"] : ["entry"];
  const locationParts = levelNames.flatMap((levelName, index) =>
    indexMatch?.[index + 1] ? [`${levelName} ${Number(indexMatch[index + 1]) + 1}`] : [],
  );
  const subject = locationParts.length > 0 ? `${locationParts.join(", ")} ` : "";
  const message =
    draft && error && indexMatch
      ? toSentence(subject + formatReason(error, draft)) + getCommaHint(value)
      : undefined;
  return {
    id,
    path,
    value,
    message,
    /**
     * True if the sweep overrides the value. False for an invalid value, which must still be
     * corrected.
     */
    isSwept: draft !== undefined && !message && isSwept(draft, fieldPath),
    set: (newValue: unknown) => setValue(lab, path, newValue),
    endGesture: () => lab.history.endGesture(),
    messageId: `${id}-message`,
    /** ARIA attributes for the input. */
    aria: message ? { "aria-invalid": true, "aria-describedby": `${id}-message` } : {},
  };
}

export type FieldState = ReturnType<typeof useField>;
