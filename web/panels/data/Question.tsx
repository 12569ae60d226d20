import type { ImportOptions, QuestionAnswer, TableQuestion } from "../../engine/tables/options.ts";
import { Select } from "../../ui/Select.tsx";

interface Props {
  question: TableQuestion;
  /** Options of the selected answer. */
  selected?: ImportOptions;
  onAnswer(options: ImportOptions): void;
}

const maxButtonCount = 10;

/**
 * A question about a table, with a button for each answer. Above `maxButtonCount` answers, the row,
 * column and sheet choices are listed in a menu.
 */
export function Question({ question: { message, answers }, selected, onAnswer }: Props) {
  const isListed = ({ options }: QuestionAnswer) =>
    options.where || options.columns || options.sheet;
  const menuAnswers = answers.length > maxButtonCount ? answers.filter(isListed) : [];
  const selectedIndex = menuAnswers.findIndex(({ options }) => options === selected);
  return (
    <fieldset class="question" aria-label={message}>
      <p class={selected ? "muted" : "message"} role={selected ? undefined : "alert"}>
        {message}
      </p>
      <div class="row">
        {menuAnswers.length > 0 && (
          <Select
            label="Answer"
            value={String(selectedIndex)}
            options={[
              ...(selectedIndex < 0 ? [{ value: "-1", text: "Choose…" }] : []),
              ...menuAnswers.map(({ label }, index) => ({ value: String(index), text: label })),
            ]}
            onChange={(indexText) => onAnswer(menuAnswers[Number(indexText)]?.options ?? {})}
          />
        )}
        {answers
          .filter((answer) => menuAnswers.length === 0 || !isListed(answer))
          .map(({ label, options }, index) => (
            <button
              key={index}
              type="button"
              aria-pressed={options === selected}
              onClick={() => onAnswer(options)}
            >
              {label}
            </button>
          ))}
      </div>
    </fieldset>
  );
}
