import { useId } from "preact/hooks";
import type { Parameter } from "../../engine/catalogue/types.ts";
import { useLab } from "../../state/context.ts";
import { formatReason } from "../../state/display-names.ts";
import { type Path, parsePath } from "../../state/draft.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { NumberInput } from "../shared/NumberInput.tsx";
import { useField } from "../shared/use-field.ts";
import {
  getMdpSize,
  type MdpEnvironment,
  normaliseRow,
  withActions,
  withName,
  withoutState,
  withResizedTables,
  withState,
} from "./edits.ts";

/** Maximum state and action counts for which the tables are edited cell by cell. */
export const maxEditableSize = { states: 12, actions: 6 };

const unitIntervalParameter: Parameter = {
  key: "",
  label: "",
  help: "",
  type: "number",
  required: true,
  range: [0, 1],
};

function Cell({ path, label, messageId }: { path: Path; label: string; messageId: string }) {
  const field = useField(["environment", ...path]);
  const ariaAttributes = field.message
    ? { "aria-invalid": true, "aria-describedby": messageId }
    : {};
  return (
    <td class={field.value === 0 ? "zero" : undefined}>
      <NumberInput
        field={{ ...field, aria: ariaAttributes }}
        parameter={unitIntervalParameter}
        label={label}
      />
    </td>
  );
}

/** Editable tables of each action's transition probabilities and rewards. */
export function MdpTables({ tables }: { tables: MdpEnvironment }) {
  const lab = useLab();
  const messageId = useId();
  const { states, actions } = getMdpSize(tables);
  const allStates = [...tables.rewards.keys()];
  const getStateName = (state: number) => tables.names?.[state] || `State ${state}`;
  const getActionName = (action: number) => tables.actionNames?.[action] || `Action ${action}`;

  const resizeTables = (environment: MdpEnvironment) =>
    lab.editDraft((draft) => withResizedTables(draft, environment));
  const renderNameInput = (key: "names" | "actionNames", index: number, noun: string) => (
    <input
      type="text"
      class="quiet"
      aria-label={`Name of ${noun.toLowerCase()} ${index}`}
      placeholder={`${noun} ${index}`}
      value={tables[key]?.[index] ?? ""}
      onInput={({ currentTarget: { value } }) =>
        lab.editDraft(
          (draft) => ({ ...draft, environment: withName(tables, key, index, value) }),
          `${key} ${index}`,
        )
      }
      onBlur={() => lab.history.endGesture()}
    />
  );

  const error = lab.error.value;
  const [, key, rowIndex, columnIndex] = parsePath(error?.path ?? "");
  const [errorState, errorAction] =
    key === "transitions"
      ? [Math.floor(Number(rowIndex) / actions), Number(rowIndex) % actions]
      : [Number(rowIndex), key === "rewards" ? columnIndex : undefined];
  const probabilities = tables.transitions[Number(rowIndex)] ?? [];
  const isScalable =
    key === "transitions" &&
    columnIndex === undefined &&
    probabilities.every((probability) => typeof probability === "number" && probability >= 0) &&
    probabilities.some(Boolean);
  const errorSubject =
    key === "rewards"
      ? `The reward in ${getStateName(errorState)}`
      : columnIndex === undefined
        ? "This row"
        : `The probability from ${getStateName(errorState)} to ${getStateName(Number(columnIndex))}`;
  const draft = lab.draft.value;

  const renderStepper = (
    noun: string,
    itemCount: number,
    maxCount: number,
    addItem: () => MdpEnvironment,
    removeItem: () => MdpEnvironment,
  ) => (
    <div class="row tight nowrap">
      <IconButton
        icon="minus"
        label={`Remove the last ${noun}`}
        disabled={itemCount <= 1}
        onClick={() => resizeTables(removeItem())}
      />
      <span>
        {itemCount} {itemCount === 1 ? noun : `${noun}s`}
      </span>
      <IconButton
        icon="plus"
        label={`Add ${noun === "state" ? "a" : "an"} ${noun}`}
        disabled={itemCount >= maxCount}
        onClick={() => resizeTables(addItem())}
      />
    </div>
  );

  return (
    <>
      <div class="row spread">
        {renderStepper(
          "state",
          states,
          maxEditableSize.states,
          () => withState(tables),
          () => withoutState(tables),
        )}
        {renderStepper(
          "action",
          actions,
          maxEditableSize.actions,
          () => withActions(tables, actions + 1),
          () => withActions(tables, actions - 1),
        )}
      </div>
      {Array.from({ length: actions }, (_, action) => (
        <div key={action} class="mdp-table">
          <b>{renderNameInput("actionNames", action, "Action")}</b>
          <div class="scroller">
            <table aria-label={`${getActionName(action)}: probabilities and rewards`}>
              <thead>
                <tr>
                  <th scope="col">From</th>
                  {allStates.map((nextState) => (
                    <th key={nextState} scope="col" title={getStateName(nextState)}>
                      to {tables.names?.[nextState] || nextState}
                    </th>
                  ))}
                  <th scope="col">Reward</th>
                </tr>
              </thead>
              <tbody>
                {allStates.map((state) => (
                  <tr key={state}>
                    <th scope="row">
                      {action === 0 ? (
                        renderNameInput("names", state, "State")
                      ) : (
                        <span>{getStateName(state)}</span>
                      )}
                    </th>
                    {allStates.map((nextState) => (
                      <Cell
                        messageId={messageId}
                        key={nextState}
                        path={["transitions", state * actions + action, nextState]}
                        label={`${getActionName(action)}, from ${getStateName(state)} to ${getStateName(nextState)}`}
                      />
                    ))}
                    <Cell
                      messageId={messageId}
                      path={["rewards", state, action]}
                      label={`${getActionName(action)}, reward in ${getStateName(state)}`}
                    />
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
          {error && draft && errorAction === action && (
            <div class="row spread nowrap">
              <p id={messageId} class="message" role="alert">
                {errorSubject} {formatReason(error, draft)}.
              </p>
              {isScalable && (
                <button
                  type="button"
                  onClick={() =>
                    lab.setValue(
                      ["environment", "transitions", Number(rowIndex)],
                      normaliseRow(probabilities as number[]),
                    )
                  }
                >
                  Scale it to 1
                </button>
              )}
            </div>
          )}
        </div>
      ))}
    </>
  );
}
