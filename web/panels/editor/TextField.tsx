import { useState } from "preact/hooks";
import { Message } from "../../families/shared/Message.tsx";
import { useField } from "../../families/shared/use-field.ts";
import type { Path } from "../../state/draft.ts";

interface Props {
  path: Path;
  label: string;
  placeholder?: string;
  /** Shown instead of the value while the field does not have the focus. */
  displayText?: string;
}

/** An optional text field that looks like a heading until it is edited. */
export function TextField({ path, label, placeholder, displayText }: Props) {
  const [hasFocus, setHasFocus] = useState(false);
  const field = useField(path);
  return (
    <div class="text-field">
      <input
        type="text"
        class="quiet"
        aria-label={label}
        placeholder={placeholder}
        value={String((field.value && !hasFocus && displayText) || (field.value ?? ""))}
        onInput={(event) => field.set(event.currentTarget.value || undefined)}
        onFocus={() => setHasFocus(true)}
        onBlur={() => {
          setHasFocus(false);
          field.endGesture();
        }}
        {...field.aria}
      />
      <Message field={field} />
    </div>
  );
}
