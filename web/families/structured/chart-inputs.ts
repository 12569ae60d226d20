// The inputs of the structure chart that come from a validated experiment.
import { computeNiceStep } from "../../charts/drawing/plot.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import type { Structure } from "./structure-diagram.ts";

export function getStructure({ experiment: { environment } }: ValidatedExperiment): Structure {
  return "structure" in environment ? environment.structure : undefined;
}

export function computeMeansDomain(
  { experiment }: ValidatedExperiment,
  means: number[],
): [number, number] {
  if (experiment.environment.kind === "bernoulli") return [0, 1];
  const [low, high] = [Math.min(...means), Math.max(...means)];
  const step = computeNiceStep((high - low || 1) / 4);
  return [Math.floor(low / step - 0.3) * step, Math.ceil(high / step + 0.3) * step];
}
