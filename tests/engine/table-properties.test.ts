import assert from "node:assert/strict";
import fc from "fast-check";
import { parseTable } from "../../web/engine/tables/delimited-text.ts";
import { DataError, DocumentError } from "../../web/engine/util/errors.ts";
import { purposes } from "../../web/families/registry.ts";
import { withTable } from "../../web/families/with-table.ts";
import { listFiles } from "../sources.ts";
import { applySplices, createSpliceArbitrary, testProperties } from "./properties.ts";
import { engine, readData } from "./support.ts";
import { importTable } from "./table-support.ts";

const validTables = {
  rewards: "round,a,b\n1,0.5,1\n2,0.25,0\n3,1,0.75\n",
  losses: "0,5;1\r\n0,25;0\r\n1;0,75\r\n",
  outcomes: 'Trial\n\narm,reward\nA,1\n"B, C",0\nA,0.5\n',
  labelled: "size\tcolour\tlabel\n1.5\tred\tcat\n2\tblue\tdog\n-3\tred\tcat\n",
  counts: 'variant,visitors,clicks\nA,100,5\nB,"2,000",160\nA,50,0\n',
  means: "mean\n0.5\n0.4\n",
  actions: "x y\n1 0\n0 1\n0.6 0.8\n",
  edges: "from,to,weight\n1,2,0.5\n2,3,0.25\n1,3,1\n",
  transitions: "state,action,next,chance,reward\ns,go,t,0.5,1\ns,go,s,0.5,0\nt,go,t,1,0\n",
};
const drafts = listFiles(["tests/data/environments"], /\.json$/).map((documentPath) => ({
  ...readData(documentPath.replace("tests/data/", "")),
  policies: [],
}));

const tokenArbitrary = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...',;\t|\n\n\r" 0019.-+ea%$[]()', "") },
  fc.constantFrom("NA", "yes", "Total", "id", "1e999", "1e-999", "1,234", "```", "__proto__", "−"),
  fc.fullUnicode(),
  fc.string16bits({ maxLength: 2 }),
);
const settingsArbitrary = fc.record({
  draft: fc.nat(drafts.length - 1),
  header: fc.option(fc.nat(4), { nil: undefined, freq: 2 }),
  missing: fc.constantFrom(undefined, "drop", "zero"),
  decimalMark: fc.constantFrom(undefined, undefined, ".", ","),
  transpose: fc.constantFrom(undefined, undefined, undefined, true),
  fillDown: fc.boolean(),
  rescale: fc.boolean(),
});
const purposeArbitrary = fc.constantFrom(...Object.keys(purposes));

/**
 * Imports `text` as the import dialog does. Only a well-formed DataError or DocumentError is
 * allowed.
 */
async function importText(text, purposeName, { draft, ...options }) {
  try {
    const { purpose, table } = await importTable(text, { ...options, purpose: purposeName });
    assert.ok(table.rows.length > 0 && table.rows.length === table.lines.length);
    for (const row of table.rows)
      assert.ok(row.length === table.columns.length && row.every(Number.isFinite));
    assert.ok(
      purpose.summarise(table).arms.every(({ mean = 0 }) => !Number.isNaN(mean)) ||
        purpose === purposes.transitions,
    );
    engine.check(withTable(drafts[draft], purpose, table, drafts[draft].environment));
  } catch (error) {
    const isValidationError = error instanceof DataError || error instanceof DocumentError;
    if (!isValidationError || /undefined|NaN|not null|json\.exception/.test(error.message))
      throw error;
  }
  assert.ok(
    parseTable(text)
      .flat()
      .every((cell) => typeof cell === "string" || Number.isFinite(cell)),
  );
}

testProperties([
  [
    "any text imports as a valid experiment, or is rejected",
    fc.asyncProperty(
      fc.array(tokenArbitrary, { maxLength: 60, size: "max" }),
      fc.option(purposeArbitrary, { nil: undefined }),
      settingsArbitrary,
      (tokens, purposeName, settings) => importText(tokens.join(""), purposeName, settings),
    ),
    500,
  ],
  [
    "a corrupted table replaces any environment with a valid one, or is rejected",
    fc.asyncProperty(
      purposeArbitrary,
      createSpliceArbitrary(tokenArbitrary),
      settingsArbitrary,
      (purposeName, edits, settings) =>
        importText(applySplices(validTables[purposeName], edits), purposeName, settings),
    ),
    500,
  ],
  [
    "a table with a long repeated substring is imported or rejected without hanging",
    fc.asyncProperty(
      purposeArbitrary,
      createSpliceArbitrary(
        fc
          .tuple(
            fc.array(tokenArbitrary, { minLength: 1, maxLength: 3 }),
            fc.constantFrom(0, 1, 600, 40_000),
          )
          .map(([tokens, repeatCount]) => [tokens.join(""), repeatCount]),
      ),
      settingsArbitrary,
      async (purposeName, edits, settings) => {
        const expandedEdits = edits.map(([position, deleteCount, [text, repeatCount]]) => [
          position,
          deleteCount,
          text.repeat(repeatCount),
        ]);
        const startCpuUsage = process.cpuUsage();
        await importText(
          applySplices(validTables[purposeName], expandedEdits),
          purposeName,
          settings,
        );
        // Detects hangs: each text is under 1 MB, and its CPU time limit is 5 s.
        assert.ok(process.cpuUsage(startCpuUsage).user < 5e6, "CPU time exceeded 5 s");
      },
    ),
    10,
  ],
]);
