// Tests the inference of a table's purpose, and the values that are imported.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readLayout } from "../../web/engine/tables/import-table.ts";
import { runCli } from "./support.ts";
import {
  getTablePath as getFixturePath,
  getQuestion,
  importEnvironment as importText,
} from "./table-support.ts";

function runTableFile(...args) {
  const { status, stdout, stderr } = runCli(["run", ...args, "--format", "json", "--workers", "1"]);
  return { status, stderr, ...(stdout && JSON.parse(stdout).experiment.environment) };
}

test("the command line reads common tables with no option", () => {
  const summaryResult = runTableFile(getFixturePath("summary"));
  assert.deepEqual(
    [summaryResult.names.join(), summaryResult.means],
    ["A,B,C", [0.05, 0.08, 0.06]],
  );
  const dailyResult = runTableFile(getFixturePath("daily"));
  assert.deepEqual(
    [dailyResult.names.join(), dailyResult.means],
    ["Control,Banner", [0.051, 0.085]],
  );
  assert.deepEqual(runTableFile(getFixturePath("losses")).table[0], [0.15, 0.45, 0.75]);
  assert.match(
    runTableFile(getFixturePath("visitors")).stderr,
    /Old +3 +0\.3333\n +New +3 +0\.6667/,
  );
  assert.match(runTableFile(getFixturePath("revenue")).stderr, /A +12 +21\.41\n/);
  const { kind, names, source, sink, means } = runTableFile(getFixturePath("edges"));
  assert.deepEqual(
    [kind, names[source - 1], names[sink - 1], means],
    ["paths", "Home", "Work", [0.2, 0.5, 0.6, 0.1]],
  );
});

test("counts are not read as outcomes, unless the reward column is named", () => {
  const { status, stderr } = runTableFile(getFixturePath("summary"), "--as", "outcomes");
  assert.deepEqual([status, /Use --as counts/.test(stderr)], [2, true]);
  assert.equal(
    runTableFile(getFixturePath("daily"), "--as", "outcomes", "--columns", "reward=4").table.length,
    4,
  );
});

test("missing values are counted, and repaired only as requested", async () => {
  const { status, stderr } = runTableFile(getFixturePath("gaps"));
  assert.equal(status, 2);
  assert.match(
    stderr,
    /3 of 7 rows have gaps: 1 in column 2 \(length\), 1 in column 3 \(mass\), 1 in column 4 \(site\)\..*--missing drop.*--missing zero.*--columns ignore=length/s,
  );
  const droppedRowsResult = runTableFile(getFixturePath("gaps"), "--missing", "drop");
  assert.deepEqual([droppedRowsResult.names, droppedRowsResult.table.length], [["elm", "oak"], 4]);
  assert.match(droppedRowsResult.stderr, /Dropped 3 of 7 rows/);
  assert.equal(
    runTableFile(getFixturePath("gaps"), "--columns", "ignore=2,ignore=3", "--missing", "drop")
      .table.length,
    6,
  );
  const { table, features } = runTableFile(getFixturePath("gaps"), "--missing", "zero");
  assert.deepEqual(features, ["length", "mass", "site: north", "site: south"]);
  assert.deepEqual(
    [1, 3, 6].map((rowIndex) => table[rowIndex].join()),
    ["1,2.9,0,0,1", "1,3.1,205,0,0", "1,0,199,0,1"],
  );
  const getLabels = async (...args) =>
    (await getQuestion(...args)).answers.map(({ label }) => label);
  assert.deepEqual(await getLabels("arm,reward\na,1\n,0\na,0", { missing: "zero" }), [
    "Blank names repeat the one above",
    "Drop those rows",
  ]);
  assert.equal(
    (await getLabels("label,a,b,c\nx,,1,2\ny,1,,2\nx,1,1,1")).at(-1),
    "Ignore those columns",
  );
  await assert.rejects(importText("arm,reward\na,\nb,NA\na,", { missing: "drop" }));
});

test("a table's purpose is inferred from its content", async () => {
  for (const [purpose, ...texts] of [
    [
      "counts",
      "Ad,Unique Visitors,Total Conversions,Conversion rate\nx,100,5,5%\ny,50,1,2%",
      "Variante;Käufe;Besucher\nAlt;48;1.000\nNeu;18;200",
      "A,10000,500\nB,2000,160",
      "variant,clicks\nA,500\nB,160",
      "arm,successes,failures\n1,30,70\n2,60,40",
      "date,variant,visitors,conversions\n2026-01-01,A,900,1\n2026-01-02,A,800,0",
    ],
    [
      "outcomes",
      "user id,group,visits,converted\n1,a,3,0\n2,b,1,1\n3,a,2,1",
      "arm,cost\na,3\nb,1\na,2",
      "Drug,Cured\nA,T\nB,F\nA,F",
    ],
    [
      "means",
      "city,mean\nOslo,0.5\nLima,0.25",
      "0.5\n0.4",
      "variant,visitors,rate\nA,100,5%\nB,30,7%",
    ],
    ["losses", "day,cost (A),cost (B)\n1,0,1\n2,1,1", "Loss1,Loss2\n0,1\n1,1"],
    ["rewards", "reward_a,reward_b\n0,1\n1,1"],
    [
      "labelled",
      "x,y,Art\n1,2,a\n3,4,b\n5,6,a",
      "kind,mass,site\noak,3,n\nash,2,s",
      "a,b,class\n1,2,0\n3,4,1",
    ],
    ["edges", "source,target\n101,205\n205,330", "a b\nb c\nc a"],
    [undefined, "a,b\n0,1\n1,1", "name,x,y\nup,0,1\nright,1,0"],
  ])
    for (const text of texts)
      assert.equal((await readLayout(text, {})).inferredPurpose, purpose, text);
});

test("counts give the same means in any column order, split over any rows", async () => {
  const rowArbitrary = fc
    .tuple(fc.constantFrom("Red", "New", "Blue"), fc.integer({ min: 2, max: 5000 }), fc.nat(5000))
    .map(([name, successes, failures]) => [name, successes + failures, successes]);
  await fc.assert(
    fc.asyncProperty(
      fc.array(rowArbitrary, { minLength: 1, maxLength: 12 }),
      fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      fc.constantFrom("en", "de", "fr"),
      async (rows, columnOrder, locale) => {
        const lines = [["Variant", "Impressions", "Clicks"], ...rows].map((cells) =>
          columnOrder.map((columnIndex) => cells[columnIndex].toLocaleString(locale)).join("\t"),
        );
        const { names, means } = await importText(lines.join("\n"), {
          cumulative: false,
          totals: "keep",
        });
        const sumColumn = (name, columnIndex) =>
          rows.reduce((sum, cells) => sum + (cells[0] === name ? cells[columnIndex] : 0), 0);
        assert.deepEqual(names, [...new Set(rows.map(([name]) => name))]);
        assert.deepEqual(
          means,
          names.map((name) => sumColumn(name, 2) / sumColumn(name, 1)),
        );
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test("impossible counts are rejected with their row", async () => {
  for (const [rowsText, expectedMessage] of [
    ["A,10,5\nB,3,4", /Row 3 has more successes than trials: 4 in 3/],
    ["A,10,2.5\nB,3,1", /Row 2, column 3 \(clicks\) must be a count of successes, not 2.5/],
    ["A,10,5\nB,0,0", /"B" has no trials/],
  ])
    await assert.rejects(importText(`variant,Total views,clicks\n${rowsText}`), expectedMessage);
});

test("failures, losses, names and sparse node numbers are imported with their meaning preserved", async () => {
  assert.deepEqual(
    (await importText("arm,successes,failures\n1,30,70\n2,60,40")).means,
    [0.3, 0.6],
  );
  assert.deepEqual(
    (await importText("Variante;Käufe;Besucher\nAlt;48;1.000\nNeu;18;200")).means,
    [0.048, 0.09],
  );
  assert.equal((await importText("arm,cost\na,3\nb,1\na,2")).table.join(";"), "1,-3;2,-1;1,-2");
  assert.deepEqual(await importText("road,loss\nNorth,0.7\nEast,0.2"), {
    kind: "bernoulli",
    means: [0.3, 0.8],
    names: ["North", "East"],
    trials: [0, 0],
  });
  const { graph, names } = await importText("source,target\n330,101\n101,205");
  assert.deepEqual(
    [graph.nodes, graph.edges.join(";"), names.join()],
    [3, "3,1,1;1,2,1", "101,205,330"],
  );
});
