import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { asArray } from "../../engine/util/json-access.ts";
import {
  getDefaultDayCount,
  maxVariantCount,
  maxVisitorCount,
  withDayCount,
} from "../../families/finite/ab-plan.ts";
import {
  getListedMeans,
  removeStaleTrials,
  withArm,
  withName,
  withoutArm,
} from "../../families/finite/arms.ts";
import { useLab } from "../../state/context.ts";
import { type Draft, withValue } from "../../state/draft.ts";
import { DraftReconciler } from "../../state/draft-reconciler.ts";
import { formatCount } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { parseNumber } from "../../ui/parse.ts";

const maxDailyVisitors = 1e6;
const removeRoundingError = (value: number) => Number(value.toPrecision(12));

export function PlanForm() {
  const lab = useLab();
  const [draft, validatedExperiment] = [lab.draft.value, lab.validated.value];
  if (!draft || !validatedExperiment) return null;
  const rates = (getListedMeans(draft) ?? []).map(Number);
  const dailyVisitors = Number(draft.environment.batch);
  const dayCount = Math.ceil(Number(draft.horizon) / dailyVisitors);
  const reconciler = new DraftReconciler(lab.engine, { validated: validatedExperiment });

  // The day count is derived from the rates and the visitors, until the user sets it.
  const applyEdit = (editedDraft: Draft, gestureId?: string) => {
    const defaultDayCount =
      dayCount === getDefaultDayCount(lab.engine, draft) &&
      getDefaultDayCount(lab.engine, editedDraft);
    const maxDayCount = Math.floor(maxVisitorCount / Number(editedDraft.environment.batch));
    lab.editDraft(
      () =>
        withDayCount(
          removeStaleTrials(draft, editedDraft),
          defaultDayCount || Math.min(dayCount, maxDayCount),
        ),
      gestureId,
    );
  };
  const addVariant = () =>
    applyEdit(
      withName(
        withArm(draft, rates[0] ?? 0, reconciler),
        rates.length + 1,
        rates.length,
        String.fromCharCode(65 + rates.length),
      ),
    );

  return (
    <div class="card plan-form">
      <h2>Plan an A/B test</h2>
      <p class="muted">
        Give the conversion rate that you expect of each variant. The first is the present one.
      </p>
      {rates.map((rate, index) => (
        <NumberField
          key={index}
          label={`Conversion rate of variant ${index + 1}`}
          unit="%"
          value={Number((100 * rate).toPrecision(6))}
          range={[0, 100]}
          onChange={(value) =>
            applyEdit(
              withValue(draft, ["environment", "means", index], removeRoundingError(value / 100)),
              `rate ${index}`,
            )
          }
          before={
            <input
              type="text"
              class="quiet"
              aria-label={`Name of variant ${index + 1}`}
              placeholder={`Arm ${index + 1}`}
              value={String(asArray(draft.environment.names)[index] ?? "")}
              onInput={({ currentTarget }) =>
                lab.editDraft(
                  (currentDraft) =>
                    withName(currentDraft, rates.length, index, currentTarget.value),
                  `name ${index}`,
                )
              }
              onBlur={() => lab.history.endGesture()}
            />
          }
          after={
            <IconButton
              icon="close"
              label={`Remove variant ${index + 1}`}
              disabled={rates.length <= 2}
              onClick={() => applyEdit(withoutArm(draft, index, reconciler))}
            />
          }
        />
      ))}
      <div class="row">
        <IconButton
          icon="plus"
          label="Add variant"
          text
          disabled={rates.length >= maxVariantCount}
          onClick={addVariant}
        />
      </div>
      <NumberField
        label="Visitors a day"
        isInteger
        value={dailyVisitors}
        range={[1, maxDailyVisitors]}
        onChange={(value) => applyEdit(withValue(draft, ["environment", "batch"], value), "daily")}
      />
      <NumberField
        label="Days to follow"
        isInteger
        value={dayCount}
        range={[1, Math.floor(maxVisitorCount / dailyVisitors)]}
        onChange={(value) =>
          lab.editDraft((currentDraft) => withDayCount(currentDraft, value), "days")
        }
      />
    </div>
  );
}

interface NumberFieldProps {
  label: string;
  value: number;
  range: [number, number];
  onChange(value: number): void;
  unit?: string;
  isInteger?: boolean;
  /** `before` replaces the label, and `after` follows the unit. */
  before?: ComponentChildren;
  after?: ComponentChildren;
}

/**
 * Text that is not a number within `range` stays visible with an error message, and does not call
 * `onChange`.
 */
function NumberField({
  label,
  value,
  range: [low, high],
  onChange,
  unit = "",
  isInteger = false,
  before,
  after,
}: NumberFieldProps) {
  const lab = useLab();
  const id = useId();
  const [inputState, setInputState] = useState<{ text: string; previousValue: number }>();
  const parseValue = (text: string) => {
    const parsedValue = parseNumber(unit ? text.replace(unit, "") : text, isInteger);
    const isInRange = typeof parsedValue === "number" && parsedValue >= low && parsedValue <= high;
    return isInRange && (!isInteger || Number.isInteger(parsedValue)) ? parsedValue : undefined;
  };
  // A different value, as after Undo, overrides the entered text.
  const text =
    inputState && (parseValue(inputState.text) ?? inputState.previousValue) === value
      ? inputState.text
      : String(value);
  const isInvalid = parseValue(text) === undefined;
  return (
    <div class="amount">
      {before ?? <label for={id}>{label}</label>}
      <input
        id={id}
        type="text"
        class="number"
        inputMode={isInteger ? "numeric" : "decimal"}
        aria-label={label}
        aria-invalid={isInvalid}
        aria-describedby={isInvalid ? `${id}-message` : undefined}
        value={text}
        onInput={({ currentTarget }) => {
          setInputState({ text: currentTarget.value, previousValue: value });
          const parsedValue = parseValue(currentTarget.value);
          if (parsedValue !== undefined) onChange(parsedValue);
        }}
        onBlur={() => lab.history.endGesture()}
      />
      <span>{unit}</span>
      {after}
      {isInvalid && (
        <p id={`${id}-message`} class="message" role="alert">
          {label} must be a {isInteger ? "whole " : ""}number from {formatCount(low)} to{" "}
          {formatCount(high)}. The plan still uses {value}
          {unit}.
        </p>
      )}
    </div>
  );
}
