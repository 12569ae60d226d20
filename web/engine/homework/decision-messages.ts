// Messages for the results of the decision test. Each states only what was tested.
import type { Deviation, Violation } from "#generated/results.ts";

/** The labels of the two policies, and the unit of the horizon. */
export interface MessageContext {
  policy: string;
  reference: string;
  unit: string;
}

// With more than `maxListedArms` arms, a message lists only `arm` and `expectedArm`.
const maxListedArms = 10;

const formatCount = (value: number) => Math.round(value).toLocaleString("en");
const formatScore = (value: number) => String(Number(Number(value).toPrecision(4)));

export function describeViolation(
  violation: Violation,
  { policy, reference, unit }: MessageContext,
): string {
  const { run, round, arm, expectedArm, pulls, scores, scoreName } = violation;
  const prefix = `In run ${run + 1}, ${unit} ${formatCount(round)}, ${policy} played arm ${arm}`;
  const listsAllArms = Math.max(pulls.length, scores.length) <= maxListedArms;
  const formatList = (values: number[], formatValue: (value: number) => string) =>
    listsAllArms
      ? values.map(formatValue).join(", ")
      : [arm, expectedArm]
          .map((index) => `${formatValue(values[index] ?? 0)} for arm ${index}`)
          .join(" and ");
  const scoreNoun = scoreName === "index" ? "indices" : `${scoreName}s`;
  return [
    scores.length === 0
      ? `${prefix} again, where ${reference} first tries every arm once; arm ${expectedArm} was untried.`
      : `${prefix}, where ${reference} would play arm ${expectedArm}.`,
    ...(pulls.length > 0 ? [`The pulls so far were ${formatList(pulls, String)}.`] : []),
    ...(scores.length > 0
      ? [`The ${scoreNoun} of ${reference} were ${formatList(scores, formatScore)}.`]
      : []),
    "Arms count from 0.",
  ].join(" ");
}

function describeEvent(
  { event, low, high }: Deviation,
  { reference, unit }: MessageContext,
): string {
  const noun = unit === "episode" ? "action" : "arm";
  const [lowPercent, highPercent] = [low, high].map((fraction) => `${Math.round(100 * fraction)}%`);
  let rangeText = `of ${lowPercent} to ${highPercent}`;
  if (low === 0) rangeText = `below ${highPercent}`;
  if (high === 1) rangeText = `of at least ${lowPercent}`;
  return {
    probability: `an ${noun} to which ${reference} gives a probability ${rangeText}`,
    arm: `${noun} ${low} (counting from 0)`,
    repeat: `the same ${noun} as just before`,
    switch: `a different ${noun} than just before`,
    "most-pulled": `its most played ${noun}`,
    "less-pulled": `an ${noun} other than its most played`,
  }[event];
}

export function describeDeviation(deviation: Deviation, context: MessageContext): string {
  const { firstRound, lastRound, observed, expected } = deviation;
  const { policy, reference, unit } = context;
  // This event's description ends with a number.
  const separator = deviation.event === "probability" ? ", and did so" : "";
  return (
    `Over ${unit}s ${formatCount(firstRound)} to ${formatCount(lastRound)} of all runs, ${policy} played ` +
    `${describeEvent(deviation, context)}${separator} ${formatCount(observed)} times. After the same histories, ` +
    `${reference} would do so about ${formatCount(expected)} times. The difference is statistically significant.`
  );
}

export function describeAgreement(
  testedCount: number,
  randomCount: number,
  { policy, reference }: MessageContext,
): string {
  const choicesText = `${formatCount(testedCount)} choices of ${policy} that were tested`;
  return randomCount === 0
    ? `All ${choicesText} were among the best by the rule of ${reference}.`
    : `The ${choicesText} fit the probabilities of ${reference}, up to sampling error.`;
}
