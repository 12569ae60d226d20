import { defaultView } from "../../engine/link/view.ts";
import { useLab } from "../../state/context.ts";
import { createInitialSnapshot } from "../../state/lab-snapshot.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { createInitialPlan } from "./ab-plan.ts";

/**
 * Opens the planner, with the lab's rates if they were observed. The browser's Back button returns
 * to the lab.
 */
export function PlanButton({ isFromCounts = false }) {
  const lab = useLab();
  function openPlanner() {
    const validatedPlan = lab.engine.check(createInitialPlan(lab.engine, lab.validated.value));
    const snapshot = createInitialSnapshot(validatedPlan, {
      view: { ...defaultView, chart: "plan" },
      isUserOwned: isFromCounts,
    });
    // The click confirms the run, so `runControl` is cleared.
    lab.navigateTo({ ...snapshot, runControl: {} });
  }
  const label = isFromCounts ? "Plan an A/B test from these counts" : "Plan an A/B test";
  return <IconButton icon="split" label={label} text onClick={openPlanner} />;
}
