import { useLab } from "../../state/context.ts";
import type { Draft } from "../../state/draft.ts";
import { findChoiceError } from "../../state/edit-validation.ts";
import type { MenuChoice } from "../../state/menu-choice.ts";
import { type Option, Select } from "../../ui/Select.tsx";

export interface ChoiceSelectProps {
  label: string;
  id?: string;
  value: string;
  options: Option[];
  getChoice(draft: Draft, option: string): MenuChoice;
}

/**
 * A menu whose options replace a part of the draft. An option that gives an invalid experiment is
 * disabled.
 */
export function ChoiceSelect({ getChoice, ...props }: ChoiceSelectProps) {
  const lab = useLab();
  return (
    <Select
      {...props}
      getDisabledReason={(option) => findChoiceError(lab, (draft) => getChoice(draft, option))}
      onChange={(option) => lab.selectOption((draft) => getChoice(draft, option))}
    />
  );
}
