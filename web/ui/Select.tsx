import { useRef, useState } from "preact/hooks";
import {
  type DisabledReasons,
  type GetDisabledReason,
  useDisabledReasons,
} from "./use-disabled-reasons.ts";

export interface Option {
  value: string;
  text: string;
  /** Heading of the option's group. */
  group?: string;
}

interface Props {
  label: string;
  id?: string;
  options: Option[];
  /** Called only while the list is in use. */
  getDisabledReason?: GetDisabledReason;
  onChange(value: string): void;
}

function useDisabledOptions({
  options,
  getDisabledReason,
}: Pick<Props, "options" | "getDisabledReason">) {
  const values = options.map(({ value }) => value);
  const { disabledReasons, start, stop, isDisabled } = useDisabledReasons(
    values,
    getDisabledReason,
  );
  const selectRef = useRef<HTMLSelectElement>(null);
  // A list is as wide as its longest option, so its width is fixed at the width without disabled
  // reasons.
  const plainWidth = useRef<number | undefined>(undefined);
  if (Object.values(disabledReasons).some(Boolean))
    plainWidth.current ??= selectRef.current?.getBoundingClientRect().width;
  else plainWidth.current = undefined;
  const style = { width: plainWidth.current && `${plainWidth.current}px` };
  const attributes = { ref: selectRef, style, onFocus: start, onPointerDown: start, onBlur: stop };
  return { list: selectRef, disabledReasons, attributes, start, isDisabled };
}

function Options({
  options,
  disabledReasons,
}: {
  options: Option[];
  disabledReasons: DisabledReasons;
}) {
  const renderGroup = (groupName?: string) =>
    options
      .filter(({ group }) => group === groupName)
      .map(({ value, text }) => (
        <option key={value} value={value} disabled={Boolean(disabledReasons[value])}>
          {disabledReasons[value] ? `${text} (${disabledReasons[value].split("; ")[0]})` : text}
        </option>
      ));
  const groupNames = [...new Set(options.map(({ group }) => group))];
  return (
    <>
      {groupNames.map((groupName) =>
        groupName ? (
          <optgroup key={groupName} label={groupName}>
            {renderGroup(groupName)}
          </optgroup>
        ) : (
          renderGroup(groupName)
        ),
      )}
    </>
  );
}

export function Select({ label, id, value, onChange, ...props }: Props & { value: string }) {
  const { disabledReasons, attributes, start, isDisabled } = useDisabledOptions(props);
  return (
    <select
      id={id}
      aria-label={label}
      value={value}
      {...attributes}
      onKeyDown={start}
      onChange={({ currentTarget }) =>
        isDisabled(currentTarget.value) || onChange(currentTarget.value)
      }
    >
      <Options options={props.options} disabledReasons={disabledReasons} />
    </select>
  );
}

/**
 * A list of actions, which resets to its prompt after each. While it is closed, arrow and letter
 * keys only change the selection, and Enter or the OK button runs the action.
 */
export function Menu({
  label,
  prompt = label,
  options,
  disabled,
  getDisabledReason,
  onChange,
}: Props & { prompt?: string; disabled?: boolean }) {
  const [pendingValue, setPendingValue] = useState("");
  const isHandlingKey = useRef(false);
  const { list, disabledReasons, attributes, start, isDisabled } = useDisabledOptions({
    options,
    getDisabledReason,
  });

  function runAction(value: string) {
    setPendingValue("");
    if (list.current) list.current.selectedIndex = 0;
    if (value && !isDisabled(value)) onChange(value);
  }

  function onKey(event: KeyboardEvent) {
    start();
    if (event.key === "Escape") runAction("");
    if (event.key !== "Enter") {
      isHandlingKey.current = true;
      setTimeout(() => (isHandlingKey.current = false));
    } else if (list.current?.value) {
      event.preventDefault();
      runAction(list.current.value);
    }
  }

  return (
    <>
      <select
        class="menu"
        aria-label={label}
        disabled={disabled}
        {...attributes}
        onKeyDown={onKey}
        onKeyPress={onKey}
        onChange={({ currentTarget: { value } }) =>
          (isHandlingKey.current ? setPendingValue : runAction)(value)
        }
      >
        <option value="">{prompt}…</option>
        <Options options={options} disabledReasons={disabledReasons} />
      </select>
      {pendingValue && (
        <button type="button" class="primary" onClick={() => runAction(pendingValue)}>
          OK
        </button>
      )}
    </>
  );
}
