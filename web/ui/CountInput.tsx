import { useState } from "preact/hooks";
import { formatCount } from "./format.ts";
import { parseNumber } from "./parse.ts";

interface Props {
  label: string;
  value: number;
  max: number;
  onChange(value: number): void;
  onFocus?(): void;
}

/**
 * An integer field, as in "Run [3] of 1,000". Input outside 1 to `max` does not call `onChange`.
 */
export function CountInput({ label, value, max, onChange, onFocus }: Props) {
  const [inputText, setInputText] = useState<string>();
  const parseCount = (text: string) => {
    const parsedValue = parseNumber(text, true);
    return typeof parsedValue === "number" &&
      Number.isInteger(parsedValue) &&
      parsedValue >= 1 &&
      parsedValue <= max
      ? parsedValue
      : undefined;
  };
  const isInvalid = inputText !== undefined && parseCount(inputText) === undefined;
  // Normalising "2" or "2.5k" during typing would change the meaning of the next key.
  const showsInputText = isInvalid || (inputText !== undefined && parseCount(inputText) === value);
  return (
    <label class="count-input">
      {label}
      <input
        type="text"
        class="number"
        inputMode="numeric"
        aria-label={label}
        aria-invalid={isInvalid}
        style={{ width: `${Math.max(2, String(max).length) + 2.5}ch` }}
        value={showsInputText ? inputText : value}
        onInput={({ currentTarget }) => {
          setInputText(currentTarget.value);
          const parsedCount = parseCount(currentTarget.value);
          if (parsedCount !== undefined) onChange(parsedCount);
        }}
        onFocus={onFocus}
        onBlur={() => setInputText(undefined)}
      />
      <span class={isInvalid ? "message" : "muted"}>
        {isInvalid ? "1 to" : "of"} {formatCount(max)}
      </span>
    </label>
  );
}
