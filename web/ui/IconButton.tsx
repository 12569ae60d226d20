import { Icon, type IconName } from "./Icon.tsx";

interface Props {
  icon: IconName;
  label: string;
  /** Shows the label beside the icon. */
  text?: boolean;
  primary?: boolean;
  disabled?: boolean;
  expanded?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, text, primary, disabled, expanded, onClick }: Props) {
  return (
    <button
      type="button"
      class={`${text ? "labelled" : "bare"}${primary ? " primary" : ""}`}
      aria-label={label}
      aria-expanded={expanded}
      title={text ? undefined : label}
      // The `disabled` attribute would drop the focus.
      aria-disabled={disabled || undefined}
      onClick={() => disabled || onClick()}
    >
      <Icon name={icon} />
      {text && <span>{label}</span>}
    </button>
  );
}
