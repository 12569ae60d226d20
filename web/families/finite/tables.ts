// Imports arms from tables of rounds, outcomes, counts or means.

import { catalogue } from "../../engine/catalogue/lookup.ts";
import { findRoleIndex, type Table } from "../../engine/tables/columns.ts";
import { summariseArmColumns, summariseObservations } from "../../engine/tables/summary.ts";
import { DataError } from "../../engine/util/errors.ts";
import { asArray } from "../../engine/util/json-access.ts";
import { formatCount } from "../../engine/util/text.ts";
import type { KindEntry } from "../../state/draft.ts";
import { getBaseOrDefault, noLosses, type Purpose } from "../shared/purpose.ts";
import { kindsWithMeans } from "./arms.ts";
import { type SummarisedArm, summariseCounts, summariseMeans } from "./table-arms.ts";
import {
  checkCountColumns,
  checkMeanColumns,
  countRoles,
  meanRoles,
  outcomeRoles,
} from "./table-roles.ts";

const combinatorialKinds = catalogue.environments.flatMap(({ kind, families }) =>
  families.includes("semibandit") ? kind : [],
);
const maxExpandedRows = 2e6;
const minVariance = 1e-12;

const isInUnitInterval = (value = 0) => value >= 0 && value <= 1;
// Rounded, so that 1 - 0.7 is saved as 0.3.
const computeComplement = (value = 0) => Math.round((1 - value) * 1e15) / 1e15;
const hasRole = (table: Table, role: string) => findRoleIndex(table, role) >= 0;
const getMeanHeading = (table: Table) => (table.isMinimised ? "Mean loss" : "Mean reward");

/** Returns the function from the metric's `values` to rewards: 1 - loss in [0, 1], or else -loss. */
function createRewardMap(table: Table, values: number[]): (value?: number) => number {
  if (!table.isMinimised) return (reward = 0) => reward;
  const areInUnitInterval = values.every(isInUnitInterval);
  table.notes.push(
    `Lower is better, so a reward is ${areInUnitInterval ? "1 minus" : "minus"} the value.`,
  );
  return areInUnitInterval ? computeComplement : (loss = 0) => 0 - loss;
}

function convertToRewards(table: Table, arms: SummarisedArm[]): SummarisedArm[] {
  const toReward = createRewardMap(
    table,
    arms.map(({ mean }) => mean),
  );
  return arms.map((arm) => ({ ...arm, mean: toReward(arm.mean) }));
}

function createRoundPurpose(
  title: string,
  heading: string,
  toLoss?: typeof computeComplement,
): Purpose {
  return {
    title: `${title}: a row for each round`,
    roles: [{ name: "arm", isMultiColumn: true, sequences: "drop" }],
    getRowKind: () => "round",
    getUnitColumns: ({ columns }) => [...columns.keys()],
    limitsHorizon: true,
    summarise: (table) => ({
      headings: ["Arm", "Rounds", heading],
      arms: summariseArmColumns(table),
    }),
    createEnvironment({ columns, rows }, baseEnvironment) {
      if (toLoss) {
        for (const row of rows) {
          for (let index = 0; index < row.length; index++) row[index] = toLoss(row[index]);
        }
      }
      const baseSettings = getBaseOrDefault(baseEnvironment, combinatorialKinds, "losses");
      const names = columns.map(({ name }) => name);
      const supportsNames = baseSettings.kind === "losses" || baseSettings.kind === "m-sets";
      const nameSettings = supportsNames && { names: names.some(Boolean) ? names : undefined };
      return { ...baseSettings, ...noLosses, table: rows, ...nameSettings };
    },
  };
}

/**
 * `hasTrials` is true if the arms' counts and the environment's noise determine their confidence
 * intervals.
 */
function withMeans(
  baseEnvironment: KindEntry,
  arms: SummarisedArm[],
  hasTrials: boolean,
): KindEntry {
  const { arms: _, prior: _prior, trials: _trials, ...baseSettings } = baseEnvironment;
  if (Array.isArray(baseSettings.variance) && baseSettings.variance.length !== arms.length)
    baseSettings.variance = undefined;
  const existingNames =
    asArray(baseSettings.names).length === arms.length ? baseSettings.names : undefined;
  return {
    ...baseSettings,
    means: arms.map(({ mean }) => mean),
    names: arms[0]?.name ? arms.map(({ name }) => name) : existingNames,
    ...(hasTrials && { trials: arms.map((arm) => arm.count) }),
  };
}

const createBernoulliEnvironment = (baseEnvironment: KindEntry, arms: SummarisedArm[]) =>
  withMeans(getBaseOrDefault(baseEnvironment, ["bernoulli"], "bernoulli"), arms, true);

/** True if `variance` is within 5% of mean × (1 − mean), which only rewards of 0 or 1 attain. */
function hasBernoulliVariance({ mean, variance = 0 }: SummarisedArm): boolean {
  return (
    isInUnitInterval(mean) && Math.abs(variance - mean * (1 - mean)) <= 0.05 * mean * (1 - mean)
  );
}

function createMeansEnvironment(table: Table, baseEnvironment: KindEntry): KindEntry {
  const arms = convertToRewards(table, summariseMeans(table));
  const hasCounts = hasRole(table, "count");
  const hasVariances = arms[0]?.variance !== undefined;
  if (hasVariances && !(baseEnvironment.kind !== "gaussian" && arms.every(hasBernoulliVariance))) {
    const variances = arms.map(({ variance = 0 }) =>
      Math.max(minVariance, Number(variance.toPrecision(15))),
    );
    const variance = new Set(variances).size === 1 ? variances[0] : variances;
    return {
      ...withMeans(getBaseOrDefault(baseEnvironment, ["gaussian"], "gaussian"), arms, hasCounts),
      variance,
    };
  }
  const areRates = !hasRole(table, "total") && arms.every(({ mean }) => isInUnitInterval(mean));
  const kinds = hasVariances ? ["bernoulli"] : kindsWithMeans;
  const baseSettings = getBaseOrDefault(
    baseEnvironment,
    kinds,
    areRates ? "bernoulli" : "gaussian",
  );
  if (baseSettings.kind === "gaussian" && baseSettings.variance === undefined)
    table.notes.push("The table gives no standard deviations, so the variance is assumed to be 1.");
  if (hasCounts && baseSettings.kind === "bernoulli") return withMeans(baseSettings, arms, true);
  // Named arms under a heading are results, unlike a pasted list. A count of 0 gives no interval.
  const areEstimates = table.columns.length > 1 && table.columns.every(({ name }) => name);
  const armsWithoutCounts = arms.map((arm) => ({ ...arm, count: 0 }));
  return withMeans(
    baseSettings,
    armsWithoutCounts,
    areEstimates && ["bernoulli", "gaussian"].includes(baseSettings.kind),
  );
}

/** Expands a frequency table into one row for each observation. */
function expandFrequencies({ rows }: Table): number[][] {
  const observationCount = rows.reduce((sum, [, , frequency = 0]) => sum + frequency, 0);
  if (observationCount > maxExpandedRows)
    throw new DataError(
      `The counts add up to ${formatCount(observationCount)} observations; the limit is ${formatCount(maxExpandedRows)}. Give each arm's count, mean and deviation instead.`,
    );
  return rows.flatMap(([arm = 0, reward = 0, frequency = 0]) =>
    Array.from({ length: frequency }, () => [arm, reward]),
  );
}

function createOutcomesEnvironment(table: Table): KindEntry {
  if (table.isMinimised) {
    const toReward = createRewardMap(
      table,
      table.rows.map(([, loss = 0]) => loss),
    );
    for (const row of table.rows) row[1] = toReward(row[1]);
  }
  const hasFrequencies = hasRole(table, "count");
  if (hasFrequencies && table.rows.every(([, reward]) => reward === 0 || reward === 1))
    return createBernoulliEnvironment({ kind: "" }, summariseMeans(table));
  const rows = hasFrequencies ? expandFrequencies(table) : table.rows;
  const kind = rows.every((row) => isInUnitInterval(row[1])) ? "outcomes" : "unbounded-outcomes";
  return { kind, table: rows, names: table.columns[0]?.names };
}

export const purposes: Record<string, Purpose> = {
  rewards: createRoundPurpose("Rewards", "Mean reward", computeComplement),
  losses: createRoundPurpose("Losses", "Mean loss"),
  outcomes: {
    title: "Observed outcomes: an arm and a reward",
    roles: outcomeRoles,
    hasControl: true,
    getRowKind: (assignment) => (assignment.includes("count") ? "aggregate" : "observation"),
    summarise: (table) =>
      hasRole(table, "count")
        ? { headings: ["Arm", "Count", getMeanHeading(table)], arms: summariseMeans(table) }
        : { headings: ["Arm", "Rows", getMeanHeading(table)], arms: summariseObservations(table) },
    createEnvironment: createOutcomesEnvironment,
  },
  counts: {
    title: "Counts: an arm, its trials and its successes",
    roles: countRoles,
    hasControl: true,
    getRowKind: () => "aggregate",
    checkAssignment: checkCountColumns,
    summarise: (table) => ({
      headings: ["Arm", "Trials", getMeanHeading(table)],
      arms: summariseCounts(table),
    }),
    createEnvironment: (table, baseEnvironment) =>
      createBernoulliEnvironment(baseEnvironment, convertToRewards(table, summariseCounts(table))),
  },
  means: {
    title: "Means, perhaps with counts and deviations",
    roles: meanRoles,
    kinds: kindsWithMeans,
    hasControl: true,
    getRowKind: () => "aggregate",
    checkAssignment: checkMeanColumns,
    summarise(table) {
      const arms = summariseMeans(table);
      return {
        headings: [
          "Arm",
          hasRole(table, "count") ? "Count" : undefined,
          getMeanHeading(table),
          arms[0]?.variance === undefined ? undefined : "Std. deviation",
        ],
        arms: arms.map((arm) => ({ ...arm, deviation: Math.sqrt(arm.variance ?? 0) })),
      };
    },
    createEnvironment: createMeansEnvironment,
  },
};
