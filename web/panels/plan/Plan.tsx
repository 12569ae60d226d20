import { useComputed } from "@preact/signals";
import { isPlan } from "../../families/finite/ab-plan.ts";
import type { Lab } from "../../state/lab.ts";
import { lazy } from "../../ui/lazy.tsx";

export const Plan = lazy(async () => (await import("./Planner.tsx")).Planner);

/** True if the planner replaces the lab's panels. */
export function useIsPlanning(lab: Lab): boolean {
  return useComputed(() => {
    const validatedExperiment = lab.validated.value;
    return (
      lab.view.value.chart === "plan" &&
      validatedExperiment !== undefined &&
      isPlan(validatedExperiment)
    );
  }).value;
}
