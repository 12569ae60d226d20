interface Props {
  label: string;
  min: number;
  max: number;
  step: number;
  value: number;
  valueText?: string;
  /** True while the value is not a number, such as "auto". */
  isUnset?: boolean;
  disabled?: boolean;
  onInput(value: number): void;
  onCommit?(): void;
}

export function Range({
  label,
  min,
  max,
  step,
  value,
  valueText,
  isUnset,
  disabled,
  onInput,
  onCommit,
}: Props) {
  const filledFraction = max > min ? Math.min(1, Math.max(0, (value - min) / (max - min))) : 1;
  return (
    <input
      type="range"
      class={isUnset ? "unset" : undefined}
      style={{ "--filled": filledFraction }}
      aria-label={label}
      aria-valuetext={valueText}
      disabled={disabled}
      min={min}
      max={max}
      step={step}
      value={value}
      onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
      onPointerUp={onCommit}
      onBlur={onCommit}
    />
  );
}
