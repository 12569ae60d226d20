import { catalogue, getParameter } from "../../engine/catalogue/lookup.ts";
import { useLab } from "../../state/context.ts";
import { lazy } from "../../ui/lazy.tsx";
import { Fields } from "../shared/Fields.tsx";
import { ModeSelect } from "../shared/forms.tsx";
import { Message } from "../shared/Message.tsx";
import { useField } from "../shared/use-field.ts";
import { createGoalChoice, getDraftGoal } from "./goal.ts";

const Proportions = lazy(async () => (await import("./Proportions.tsx")).Proportions);

const { kinds = [] } = getParameter(catalogue.document, "goal");

/** Goal selector, shown only for arms with stationary means. */
export function GoalForm() {
  const lab = useLab();
  const field = useField(["goal", "kind"]);
  const [draft, validatedExperiment] = [lab.draft.value, lab.validated.value];
  if (!draft || (draft.environment.change && !draft.goal)) return null;
  const goal = kinds.find(({ kind }) => kind === getDraftGoal(draft));
  const isRegret = goal?.kind === "regret";
  return (
    <>
      <ModeSelect
        label="Goal"
        value={getDraftGoal(draft)}
        modes={kinds}
        getChoice={createGoalChoice}
      />
      <Message field={field} />
      {!isRegret && <p class="help">{goal?.summary}</p>}
      <Fields path={["goal"]} parameters={goal?.parameters ?? []} />
      {!isRegret && validatedExperiment && <Proportions validated={validatedExperiment} />}
    </>
  );
}
