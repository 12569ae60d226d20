// Formats per-arm and per-action numbers for the watch views.
import {
  formatCount,
  formatCountWithNoun,
  formatNumber,
  getDigitsForRange,
} from "../../ui/format.ts";

interface ArmValues {
  mean: number;
  estimate?: number;
  score?: number;
}

/** The significant digits needed to distinguish the arms' means, estimates and scores. */
export function getArmDigits(arms: ArmValues[]): number {
  const keys = ["mean", "estimate", "score"] as const;
  return Math.max(...keys.map((key) => getDigitsForRange(arms.map((arm) => arm[key]))));
}

/** Returns a formatter for a reward, mean or score of `arms`, which formats undefined as a dash. */
export function createArmFormatter(arms: ArmValues[]): (value?: number) => string {
  const significantDigits = getArmDigits(arms);
  return (value) => (value === undefined ? "–" : formatNumber(value, significantDigits));
}

interface ArmCounts {
  /** Number of pulls whose rewards have arrived. */
  pulls: number;
  pending?: number;
}

const formatPending = (pendingCount = 0) =>
  pendingCount > 0 ? ` (${formatCount(pendingCount)} pending)` : "";

/** Formats as "12 (5 pending)". */
export const formatPulls = ({ pulls, pending }: ArmCounts) =>
  formatCount(pulls + (pending ?? 0)) + formatPending(pending);

/** Formats as "12 pulls (5 pending)". */
export const describePulls = ({ pulls, pending }: ArmCounts) =>
  formatCountWithNoun(pulls + (pending ?? 0), "pull") + formatPending(pending);

export const pendingNote = "Pending pulls have been made, but their rewards have not arrived. ";

/** Formats as "20 of 64 arms"; undefined if `shownCount` reaches `totalCount`. */
export function formatSubset(shownCount: number, totalCount: number, noun: string) {
  return shownCount < totalCount
    ? `${shownCount} of ${formatCountWithNoun(totalCount, noun)}`
    : undefined;
}
