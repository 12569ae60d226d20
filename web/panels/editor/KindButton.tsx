import { useState } from "preact/hooks";
import { Icon, type IconName } from "../../ui/Icon.tsx";
import { lazy } from "../../ui/lazy.tsx";
import type { KindMenuProps } from "./KindDialog.tsx";

const KindDialog = lazy(async () => (await import("./KindDialog.tsx")).KindDialog);

interface Props extends KindMenuProps {
  icon: IconName;
  text: string;
  label?: string;
  disabled?: boolean;
}

/** Opens a searchable list of policies or environments. */
export function KindButton({ icon, text, label = text, disabled, ...menuProps }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        class="kind-button"
        aria-label={label}
        aria-haspopup="dialog"
        disabled={disabled}
        onClick={() => setOpen(true)}
      >
        <span>{text}</span>
        <Icon name={icon} />
      </button>
      {isOpen && <KindDialog {...menuProps} onClose={() => setOpen(false)} />}
    </>
  );
}
