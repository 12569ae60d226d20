// Writes known counts in many table layouts. The reader must return the true rates, or ask a
// question of which one answer leads to them.
import assert from "node:assert/strict";
import fc from "fast-check";
import Papa from "papaparse";
import { decodeTableFile } from "../../web/engine/tables/data-file.ts";
import { mergeOptions, TableQuestion } from "../../web/engine/tables/options.ts";
import { DataError } from "../../web/engine/util/errors.ts";
import { createWorkbook } from "../workbook.ts";
import { testProperties } from "./properties.ts";
import { importArms } from "./table-support.ts";

const countsArbitrary = fc
  .tuple(fc.integer({ min: 2, max: 60 }), fc.integer({ min: 70, max: 1500 }))
  .map(([successes, failures]) => ({ trials: successes + failures, successes }));
const createList = (length, itemArbitrary) =>
  fc.array(itemArbitrary, { minLength: length, maxLength: length });

/** For each arm, its counts in each of two to four partitions (days or segments). */
const experimentArbitrary = fc
  .record({
    control: fc.constantFrom("Control", "Original", "baseline", "A"),
    variants: fc.shuffledSubarray(["Green button", "B", "Total redesign", "Average discount"], {
      minLength: 1,
    }),
    controlIndex: fc.nat(3),
    partCount: fc.integer({ min: 2, max: 4 }),
    cells: createList(5, createList(4, countsArbitrary)),
  })
  .map(({ control, variants, controlIndex, partCount, cells }) => {
    const names = variants.toSpliced(controlIndex, 0, control);
    const arms = names.map((name, index) => {
      const parts = cells[index].slice(0, partCount);
      return { name, parts, ...addCounts(parts) };
    });
    return { control, arms };
  });

function addCounts(parts) {
  const sumField = (key) => parts.reduce((total, part) => total + part[key], 0);
  return { trials: sumField("trials"), successes: sumField("successes") };
}

const styleArbitrary = fc.record({
  arm: fc.constantFrom("Variant", "variation_name", "Group", "Test cell", "Page"),
  trials: fc.constantFrom("Visitors", "unique_users", "Impressions", "N"),
  successes: fc.constantFrom("Conversions", "clicks", "Orders", "Bookings"),
  totalName: fc.constantFrom("Total", "Grand Total", "All variations", "Overall", null),
  preamble: fc.constantFrom(
    [],
    [["Checkout test"], []],
    [["Test name", "Checkout"], ["Generated", "2024-03-01"], ["Days", 14], []],
    [["# ------"], ["# Start date: 20240101"], ["# ------"], []],
  ),
  format: fc.constantFrom("en", "de", "tab", "workbook"),
  isReversed: fc.boolean(),
});

const formatDate = (dayIndex) => `2024-03-0${dayIndex + 1}`;
const segments = ["phone", "laptop", "tablet", "television"];

/** Creates one row for each partition and arm, ordered by partition as in an export by date. */
const mapParts = (arms, createRow) =>
  arms[0].parts.flatMap((_, index) => arms.map((arm) => createRow(arm, arm.parts[index], index)));

const listTotals = (arms) => arms.map(({ name, trials, successes }) => [name, trials, successes]);

const listRunningTotals = (arms) =>
  mapParts(arms, ({ name, parts }, _, dayIndex) => [
    formatDate(dayIndex),
    name,
    ...Object.values(addCounts(parts.slice(0, dayIndex + 1))),
  ]);

/**
 * Each layout's `write` returns its rows, including the header. A layout with `isPlain` must raise
 * no question.
 */
const layouts = {
  summary: {
    isPlain: true,
    write: (arms, { arm, trials, successes }) => [[arm, trials, successes], ...listTotals(arms)],
  },
  totalRow: {
    isPlain: true,
    write: (arms, { arm, trials, successes, totalName }) => [
      [arm, trials, successes],
      ...listTotals([...arms, { name: totalName, ...addCounts(arms) }]),
    ],
  },
  failures: {
    isPlain: true,
    write: (arms, { arm }) => [
      [arm, "Not converted", "Converted"],
      ...arms.map(({ name, trials, successes }) => [name, trials - successes, successes]),
    ],
  },
  percentages: {
    isPlain: true,
    write: (arms, { arm, trials }) => [
      [arm, trials, "Conversion rate (%)"],
      ...arms.map((armCounts) => [
        armCounts.name,
        armCounts.trials,
        (100 * armCounts.successes) / armCounts.trials,
      ]),
    ],
  },
  declaredRunningTotals: {
    isPlain: true,
    write: (arms, { arm, trials, successes }) => [
      ["Date", arm, `Cumulative ${trials}`, `Cumulative ${successes}`],
      ...listRunningTotals(arms),
    ],
  },
  visitors: {
    isPlain: true,
    write: (arms, { arm }) => [
      ["user_id", arm, "converted"],
      ...arms.flatMap(({ name, trials, successes }, index) =>
        Array.from({ length: trials }, (_, userIndex) => [
          `u${index}-${userIndex}`,
          name,
          +(userIndex < successes),
        ]),
      ),
    ],
  },
  daily: {
    write: (arms, { arm, trials, successes }) => [
      ["Date", arm, trials, successes],
      ...mapParts(arms, ({ name }, part, dayIndex) => [
        formatDate(dayIndex),
        name,
        ...Object.values(part),
      ]),
    ],
  },
  undeclaredRunningTotals: {
    write: (arms, { arm, trials, successes }) => [
      ["Date", arm, trials, successes],
      ...listRunningTotals(arms),
    ],
  },
  segments: {
    write: (arms, { arm, trials, successes }) => [
      [arm, "Device", trials, successes],
      ...mapParts(arms, ({ name }, part, index) => [name, segments[index], ...Object.values(part)]),
    ],
  },
  overlappingSegments: {
    write: (arms, { arm, trials, successes }) => [
      [arm, "Segment", trials, successes],
      ...arms.map((armCounts) => [armCounts.name, "all", armCounts.trials, armCounts.successes]),
      ...arms.map(({ name, parts }) => [name, "phone", ...Object.values(parts[0])]),
    ],
  },
  metricsAsRows: {
    write: (arms, { arm, trials, successes }) => [
      ["Metric", arm, trials, successes],
      ...arms.map((armCounts) => [
        "Add to cart",
        armCounts.name,
        armCounts.trials,
        2 * armCounts.successes,
      ]),
      ...listTotals(arms).map((row) => ["Purchase", ...row]),
    ],
  },
  metricsAsColumns: {
    write: (arms, { arm, trials, successes }) => [
      [arm, trials, "Sign-ups", successes],
      ...arms.map((armCounts) => [
        armCounts.name,
        armCounts.trials,
        2 * armCounts.successes,
        armCounts.successes,
      ]),
    ],
  },
  transposed: {
    keepsColumnOrder: true,
    write: (arms, { trials, successes }) => [
      ["Metric", ...arms.map(({ name }) => name)],
      [trials, ...arms.map((armCounts) => armCounts.trials)],
      [successes, ...arms.map((armCounts) => armCounts.successes)],
    ],
  },
  pivot: {
    keepsColumnOrder: true,
    write: (arms, { arm, trials, successes }) => [
      [arm, "Device", trials, successes],
      ...arms.flatMap((armCounts) => [
        ...armCounts.parts.map((part, index) => [
          index === 0 ? armCounts.name : null,
          segments[index],
          ...Object.values(part),
        ]),
        [`${armCounts.name} Total`, null, armCounts.trials, armCounts.successes],
      ]),
      ["Grand Total", null, ...Object.values(addCounts(arms))],
    ],
  },
};

function saveTable(layout, arms, style) {
  const isReversed = style.isReversed && !layout.keepsColumnOrder;
  const table = layout.write(arms, style).map((row) => (isReversed ? row.toReversed() : row));
  const rows = [...style.preamble, ...table];
  if (style.format === "workbook") return decodeTableFile(createWorkbook({ Data: rows }));
  const locale = style.format === "de" ? "de" : "en";
  const formatter = new Intl.NumberFormat(locale, { maximumFractionDigits: 12 });
  const formatCell = (cell) => (typeof cell === "number" ? formatter.format(cell) : cell);
  const delimiter = { en: ",", de: ";", tab: "\t" }[style.format];
  return Papa.unparse(
    rows.map((row) => row.map(formatCell)),
    { delimiter },
  );
}

function matchesTrueRates(importedArms, { arms, control }) {
  const expectedArms = arms.toSorted((a, b) => +(b.name === control) - +(a.name === control));
  return (
    importedArms.length === expectedArms.length &&
    expectedArms.every(({ name, trials, successes }, index) => {
      const [readName, trialCount, mean] = importedArms[index];
      return (
        readName === name && trialCount === trials && Math.abs(mean - successes / trials) < 1e-12
      );
    })
  );
}

/** Whether some sequence of at most `maxAnswerCount` answers gives the true rates. */
async function canReachTrueRates(source, experiment, options, maxAnswerCount) {
  try {
    return matchesTrueRates(await importArms(source, options), experiment);
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    for (const answer of maxAnswerCount > 0 ? (error.answers ?? []) : []) {
      const mergedOptions = mergeOptions(options, answer.options);
      if (await canReachTrueRates(source, experiment, mergedOptions, maxAnswerCount - 1))
        return true;
    }
    return false;
  }
}

testProperties(
  Object.entries(layouts).map(([name, layout]) => [
    `the layout "${name}" gives the true rates${layout.isPlain ? "" : ", or a question that leads to them"}`,
    fc.asyncProperty(experimentArbitrary, styleArbitrary, async (experiment, style) => {
      const source = await saveTable(layout, experiment.arms, style);
      const result = await importArms(source).catch((error) => error);
      const failureMessage = `${typeof source === "string" ? source.slice(0, 600) : "a workbook"}\ngave ${result}`;
      if (result instanceof TableQuestion && !layout.isPlain)
        assert.ok(await canReachTrueRates(source, experiment, {}, 3), failureMessage);
      else assert.ok(Array.isArray(result) && matchesTrueRates(result, experiment), failureMessage);
    }),
    name === "visitors" ? 20 : 100,
  ]),
);
