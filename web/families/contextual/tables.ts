// Imports labelled examples, with an arm for each label.

import type { ColumnProfile } from "../../engine/tables/column-profile.ts";
import { headingPatterns } from "../../engine/tables/headings.ts";
import { summariseObservations } from "../../engine/tables/summary.ts";
import { DataError } from "../../engine/util/errors.ts";
import { formatCount } from "../../engine/util/text.ts";
import { maxTableEntries } from "../../engine/wasm/large-tables.ts";
import { createNameRole, getBaseOrDefault, type Purpose } from "../shared/purpose.ts";

function findLabelColumns(columns: ColumnProfile[]): ColumnProfile[] {
  const labelColumns = columns.filter(({ words }) => headingPatterns.label.test(words));
  if (labelColumns.length > 0) return labelColumns;
  return columns.filter(
    ({ words, content }) => content === "text" && headingPatterns.kind.test(words),
  );
}

export const purposes: Record<string, Purpose> = {
  labelled: {
    title: "Features and a label",
    roles: [
      { ...createNameRole("label", headingPatterns.label, 1000), findColumns: findLabelColumns },
      { name: "feature", isMultiColumn: true, keepsUnits: true, isOptional: true },
      { name: "category", isMultiColumn: true, isOptional: true, group: "own", maxNames: 50 },
    ],
    limitsHorizon: true,
    defaultPolicyCount: 4,
    summarise: (table) => ({
      headings: ["Arm (label)", "Rows", "Mean reward"],
      arms: summariseObservations(table).map((arm) => ({
        ...arm,
        mean: (arm.count ?? 0) / table.rows.length,
      })),
    }),
    createEnvironment({ columns: [label, ...columns], rows }, baseEnvironment) {
      // One-hot encode each category.
      const categoryColumns = columns.filter(({ role }) => role === "category");
      const featureNames = columns.flatMap(({ role, name, names }) =>
        role === "category" ? names.map((value) => `${name}: ${value}`) : name,
      );
      const entryCount = rows.length * (1 + featureNames.length);
      if (entryCount > maxTableEntries) {
        throw new DataError(
          `The categories would make a table of ${formatCount(entryCount)} numbers; the limit is ${formatCount(maxTableEntries)}. Ignore some of them.`,
        );
      }
      for (const row of categoryColumns.length > 0 ? rows : []) {
        const categoryCodes = row.splice(-categoryColumns.length);
        for (const [index, { names }] of categoryColumns.entries()) {
          for (let code = 1; code <= names.length; code++)
            row.push(Number(code === categoryCodes[index]));
        }
      }
      const { synthetic: _, ...baseSettings } = getBaseOrDefault(
        baseEnvironment,
        ["contextual"],
        "contextual",
      );
      return { ...baseSettings, table: rows, names: label?.names, features: featureNames };
    },
  },
};
