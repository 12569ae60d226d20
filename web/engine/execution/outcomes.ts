import { isLevel } from "../experiment/goal.ts";
import type { Job } from "../experiment/job.ts";
import type { Curve, Outcome, PerRunRegret } from "../experiment/types.ts";
import type { Core } from "../wasm/core.ts";
import { computeFinalMedians } from "./run-distribution.ts";

export const getArmPlaysName = (arm: number) => `arm${arm + 1}Plays`;
export const getRateName = (measure: string) => `${measure}PerRound`;

/** Names the cells of a summary, which core/experiment/execution/recorder.hpp lays out. */
export function buildOutcomes(
  core: Core,
  job: Job,
  summary: Float64Array,
  regretByChunk: PerRunRegret[][],
): Outcome[] {
  const { runs, mean, stderr, confidenceMultiple } = core.statistics(summary);
  const halfWidth = new Float64Array(stderr.length);
  for (let index = 0; index < stderr.length; index++)
    halfWidth[index] = confidenceMultiple * (stderr[index] ?? 0);
  const hasAllMeasures = job.detail === "everything";
  const pairedNames = hasAllMeasures
    ? [...job.measures, ...job.measures.map(getRateName)]
    : job.measures;
  const armPlaysNames = Array.from({ length: hasAllMeasures ? job.countedArms : 0 }, (_, arm) =>
    getArmPlaysName(arm),
  );
  const undefinedRateNames = job.measures.filter(isLevel).map(getRateName);
  let endOffset = 0;
  const readNextCurve = (): Curve => {
    endOffset += job.recordedRoundCount;
    const sliceCurve = (cells: Float64Array) =>
      cells.subarray(endOffset - job.recordedRoundCount, endOffset);
    return { mean: sliceCurve(mean), stderr: sliceCurve(stderr), halfWidth: sliceCurve(halfWidth) };
  };
  const readCurves = (measureNames: string[]) =>
    Object.fromEntries(
      measureNames
        .map((name) => [name, readNextCurve()] as const)
        .filter(([name]) => !undefinedRateNames.includes(name)),
    );
  const getPerRunRegret = (policyIndex: number) =>
    regretByChunk.flatMap((chunk) => chunk[policyIndex] ?? []);
  return Array.from({ length: job.policyCount }, (_, policyIndex) => {
    const referenceIndex = job.reference === policyIndex ? undefined : job.reference;
    const policyRegret = getPerRunRegret(policyIndex);
    const measures = readCurves([...pairedNames, ...armPlaysNames]);
    return {
      runs,
      measures,
      primary: measures[job.primaryMeasure] as Curve,
      differences: referenceIndex === undefined ? undefined : readCurves(pairedNames),
      getMedians: () =>
        computeFinalMedians(
          core,
          policyRegret,
          referenceIndex === undefined ? undefined : getPerRunRegret(referenceIndex),
        ),
      perRunRegret: policyRegret,
    };
  });
}
