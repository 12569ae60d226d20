import type { ComponentProps } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Parameter } from "../../engine/catalogue/types.ts";
import { getInputWidthStyle, maxInputCharacters } from "../../ui/input-width.ts";
import { formatNumberInput, parseList, parseNumber } from "../../ui/parse.ts";
import { useWidth } from "../../ui/use-width.ts";
import type { FieldState } from "./use-field.ts";

const isOptional = (parameter: Parameter) => !parameter.required && parameter.default === undefined;

function getPlaceholder(parameter: Parameter): string | undefined {
  if (parameter.default === "auto") return "auto";
  return isOptional(parameter) ? "none" : undefined;
}

function parseValue(text: string, parameter: Parameter): unknown {
  if (parameter.auto !== undefined && /^\s*auto\s*$/i.test(text)) return "auto";
  if (text.trim() === "" && parameter.default === "auto") return "auto";
  if (text.trim() === "" && isOptional(parameter)) return undefined;
  if (parameter.type === "numbers") return parseList(text);
  if (parameter.type !== "perArm") return parseNumber(text, parameter.type === "integer");
  const list = parseList(text);
  return list.length > 1 ? list : (list[0] ?? "");
}

function formatValue(value: unknown, parameter: Parameter): string {
  if (Array.isArray(value)) return value.join(", ");
  if (typeof value === "number") return formatNumberInput(value);
  return value === "auto" && parameter.default === "auto" ? "" : String(value ?? "");
}

interface Props {
  field: FieldState;
  parameter: Parameter;
  label?: string;
  /** The value that a blank field resolves to. */
  resolved?: string;
}

/** Retains the entered text, such as "0.50", while it parses to the draft's value. */
export function NumberInput({ field, parameter, label, resolved }: Props) {
  const [inputText, setInputText] = useState<string>();
  const valueText = formatValue(field.value ?? parameter.default, parameter);
  const isCurrent =
    inputText !== undefined &&
    formatValue(parseValue(inputText, parameter), parameter) === valueText;
  const needsMinus = (parameter.range?.[0] ?? -1) < 0;
  const text = field.isSwept ? "swept" : isCurrent ? inputText : valueText;
  const placeholder = resolved ?? getPlaceholder(parameter);
  const sharedProps = {
    id: field.id,
    class: "number",
    autoComplete: "off",
    spellcheck: false,
    "aria-label": label,
    placeholder,
    value: text,
    disabled: field.isSwept,
    title: field.isSwept ? "The sweep sets this number" : undefined,
    onInput({ currentTarget: { value } }: { currentTarget: { value: string } }) {
      setInputText(value);
      field.set(parseValue(value, parameter));
    },
    onBlur() {
      setInputText(undefined);
      field.endGesture();
    },
    ...field.aria,
  };
  if (parameter.type === "numbers") return <ListInput {...sharedProps} />;
  const isList = parameter.type === "perArm";
  return (
    <input
      {...sharedProps}
      type="text"
      class={isList && text.length > maxInputCharacters ? "number list" : "number"}
      inputMode={needsMinus || isList ? "text" : "decimal"}
      style={getInputWidthStyle(text || (placeholder ?? ""))}
    />
  );
}

/** A text area that grows with its content, up to the maximum height in the style sheet. */
function ListInput(props: ComponentProps<"textarea">) {
  const textAreaRef = useRef<HTMLTextAreaElement>(null);
  const width = useWidth(textAreaRef);
  useLayoutEffect(() => {
    if (!textAreaRef.current) return;
    textAreaRef.current.style.height = "0";
    textAreaRef.current.style.height = `${textAreaRef.current.scrollHeight + 2}px`;
  }, [props.value, width]);
  return <textarea {...props} ref={textAreaRef} rows={1} />;
}
