// Tests the import of tables in common file formats, by the page's reader and by the command line.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import fc from "fast-check";
import { repositoryRoot } from "../../wasm/process.ts";
import { formatDocument } from "../../web/engine/experiment/document-file.ts";
import { makeLink } from "../../web/engine/link/link.ts";
import { readLayout } from "../../web/engine/tables/import-table.ts";
import { DataError } from "../../web/engine/util/errors.ts";
import { purposes } from "../../web/families/registry.ts";
import { assertNear, engine } from "./support.ts";
import { importEnvironment } from "./table-support.ts";

function importAs(purpose, text, { previous = { kind: "bernoulli" }, ...options } = {}) {
  return importEnvironment(text, { purpose, ...options }, previous);
}

const fileFormats = fc.record({
  delimiter: fc.constantFrom(",", ";", "\t", "|"),
  hasDecimalComma: fc.boolean(),
  lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
  byteOrderMark: fc.constantFrom("", "\ufeff"),
  title: fc.constantFrom([], [["Trial results"]], [["Trial, March 2024", ""], [""]]),
  padding: fc.constantFrom("", " "),
  quotesAll: fc.boolean(),
  blankEvery: fc.constantFrom(2, 5, 1000),
  isSwapped: fc.boolean(),
  isUpperCase: fc.boolean(),
});

function formatTable(rows, fileFormat) {
  const formatCell = (cell) => {
    let text = String(cell);
    if (typeof cell === "number" && fileFormat.hasDecimalComma) text = text.replace(".", ",");
    if (fileFormat.quotesAll || /["\n]/.test(text) || text.includes(fileFormat.delimiter))
      text = `"${text.replaceAll('"', '""')}"`;
    return fileFormat.padding + text + fileFormat.padding;
  };
  const header = fileFormat.isUpperCase ? ["ARM", "Reward"] : ["arm", "reward"];
  const body = [header, ...rows].map((row) => (fileFormat.isSwapped ? row.toReversed() : row));
  const rowsWithBlanks = body.flatMap((row, index) =>
    index % fileFormat.blankEvery === 1 ? [row, ["", ""]] : [row],
  );
  const lines = [...fileFormat.title, ...rowsWithBlanks].map((row) =>
    row.map(formatCell).join(fileFormat.delimiter),
  );
  return fileFormat.byteOrderMark + lines.join(fileFormat.lineEnd);
}

test("outcomes import identically from every file format", async () => {
  const armArbitrary = fc.constantFrom("Café", "A, B; C", 'The "new" one', "<b>x</b>", "控制");
  const rewardArbitrary = fc.integer({ min: -9999, max: 9999 }).map((cents) => cents / 100);
  const rowsArbitrary = fc.array(fc.tuple(armArbitrary, rewardArbitrary), {
    minLength: 3,
    maxLength: 30,
  });
  await fc.assert(
    fc.asyncProperty(rowsArbitrary, fileFormats, async (inputRows, fileFormat) => {
      const { table, names } = await importAs("outcomes", formatTable(inputRows, fileFormat));
      assert.deepEqual(
        table.map(([armNumber, value]) => [names[armNumber - 1], value]),
        inputRows,
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("any text is imported, or rejected with a DataError", async () => {
  const tokenArbitrary = fc.constantFrom(...',;\t\n\n\n" 0011.-a%', "NA", "label");
  await fc.assert(
    fc.asyncProperty(
      fc.array(tokenArbitrary, { maxLength: 40, size: "max" }),
      fc.constantFrom(...Object.keys(purposes)),
      async (tokens, purpose) => {
        const result = await importAs(purpose, tokens.join("")).catch((error) => error);
        assert.ok(result instanceof DataError || !/null/.test(JSON.stringify(result)), result);
        assert.ok(result instanceof DataError || result.kind, result);
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test("a file of 40,000 records preserves its quoted line breaks and its row numbers", async () => {
  const text = `arm,reward\n${'"two\nlines",1\n\nb,0\n'.repeat(20_000)}`;
  const { table, names } = await importAs("outcomes", text);
  assert.deepEqual([table.length, names], [40_000, ["two lines", "b"]]);
  await assert.rejects(importAs("outcomes", `${text}b,x`), /Row 60002, column 2 \(reward\)/);
});

test("names merge across letter case and Unicode normalisation, and each number notation is parsed", async () => {
  assert.deepEqual(
    await importAs("outcomes", "Café;50%\nCAFE\u0301 ;yes\nb;−1.234,5\ncafé.;2,5 €\nb;1 000"),
    {
      kind: "unbounded-outcomes",
      table: [
        [1, 0.5],
        [1, 1],
        [2, -1234.5],
        [1, 2.5],
        [2, 1000],
      ],
      names: ["Café", "b"],
    },
  );
});

test("a table's headings name its arms", async () => {
  const longName = "😀".repeat(200);
  const environment = await importAs("losses", `round,Größe,${longName}!\n1,0,1\n2,1,0`);
  assert.deepEqual(environment.names, ["Größe", longName]);
  assert.equal((await importAs("losses", "0,1\n1,0")).names, undefined);
  const document = { environment, policies: [{ kind: "exp3" }], horizon: 2 };
  assert.deepEqual(engine.check(document).experiment.environment.names, environment.names);
  assert.throws(
    () => engine.check({ ...document, environment: { ...environment, names: ["a"] } }),
    { path: "environment.names" },
  );
});

test("rewards become losses, without their row numbers", async () => {
  for (const text of [
    "0.7 1\n0.25 0",
    "round,a,b\n1,0.7,1\n2,0.25,0",
    ",0,1\n0,0.7,1\n1,0.25,0",
    "Week 3\n\nDate;A;B\n1.3.2024;0,7;1\n2.3.2024;0,25;0",
  ])
    assert.deepEqual(
      (await importAs("rewards", text)).table,
      [
        [0.3, 0],
        [0.75, 1],
      ],
      text,
    );
});

test("a missing or ambiguous value is rejected with its row and column", async () => {
  for (const [purpose, text, expectedMessage] of [
    ["losses", "a,b\n0,1\n\n,1", /Row 4, column 1 \(a\) is empty/],
    ["losses", "0,x,1\n0,1,1\n1,1,0", /Row 1, column 2 must be a number, not "x"/],
    ["losses", "0,1\n0,1\n0,1,1", /Row 3, column 3 lies beyond/],
    ["losses", "0.5\t1\n0,5\t1", /Row 2, column 1 must be a number whose decimal mark is "\."/],
    ["rewards", "a,b\n0,7", /Row 2, column 2 \(b\) must be between 0 and 1, not 7/],
    ["outcomes", "arm;reward\na;1.250\nb;3", /Row 2, column 2 \(reward\) is ambiguous/],
    ["outcomes", "arm\treward\na\t3\nb\t1,250", /Row 3, column 2 \(reward\) is ambiguous/],
    ["outcomes", "arm,reward\na,oops\nb,1\na,0", /Row 2, column 2 \(reward\) must be a number/],
    ["outcomes", "a,\nb,1\na,0", /Row 1, column 2 is empty/],
    ["outcomes", "arm,reward\nNA,1\nb,1", /Row 2, column 1 \(arm\) is missing/],
    ["outcomes", 'arm,reward\na,1\n"b,1\nc,2', /Row 3 has a stray quotation mark/],
    [
      "edges",
      "Roads,Roads,Values\nfrom,to,weight\na,b,1\nb,c,2",
      /Row 2 looks like a second header/,
    ],
    ["labelled", "a,b,c\n1,2,0\n3,4,1", /Choose the column for "label"/],
    ["transitions", "s,a,next,p,r\nx,go,y,1,0", /state "y" and action "go" must sum to 1, not 0/],
  ])
    await assert.rejects(importAs(purpose, text), expectedMessage, text);
  const { table } = await importAs("outcomes", "a;1.250\nb;3", { decimalMark: "," });
  assert.equal(table[0][1], 1250);
});

test("a text feature becomes one feature for each value", async () => {
  assert.deepEqual(await importAs("labelled", "id,Size,Hue,Class\n1,2.5,red,7\n2,4,blue,-1"), {
    kind: "contextual",
    table: [
      [2, 2.5, 0, 1],
      [1, 4, 1, 0],
    ],
    names: ["-1", "7"],
    features: ["Size", "Hue: blue", "Hue: red"],
  });
});

test("tables of edges, action features and transitions import as their environments", async () => {
  const pathsEnvironment = await importAs(
    "edges",
    "to,from,cost\nend,mid,0.5\nmid,home,0.25\nend,home,1",
    {
      previous: { kind: "paths" },
    },
  );
  assert.deepEqual(pathsEnvironment, {
    kind: "paths",
    edges: [
      [3, 1],
      [2, 3],
      [2, 1],
    ],
    source: 2,
    sink: 1,
    names: ["end", "home", "mid"],
    means: [0.5, 0.25, 1],
  });
  const graphEnvironment = await importAs("edges", "0 1\n1 3");
  assert.deepEqual(graphEnvironment.graph, {
    kind: "edges",
    nodes: 3,
    edges: [
      [1, 2, 1],
      [2, 3, 1],
    ],
  });
  assert.deepEqual(graphEnvironment.names, ["0", "1", "3"]);
  const linearEnvironment = await importAs("actions", "name,x,y\nup,0,1\nright,1,0");
  assert.deepEqual(linearEnvironment.actions, [
    [0, 1],
    [1, 0],
  ]);
  assert.deepEqual(linearEnvironment.names, ["up", "right"]);
  const mdpEnvironment = await importAs(
    "transitions",
    "state,action,next state,probability,reward\nlow,go,high,0.25,1\nlow,go,low,0.75,0\nhigh,go,low,1,0.5",
  );
  assert.deepEqual(mdpEnvironment, {
    kind: "mdp",
    rewards: [[0.5], [0.25]],
    transitions: [
      [0, 1],
      [0.25, 0.75],
    ],
    start: 1,
    names: ["high", "low"],
    actionNames: ["go"],
  });
  for (const [environment, kind] of [
    [pathsEnvironment, "ftpl"],
    [graphEnvironment, "spectral-ucb"],
    [linearEnvironment, "linucb"],
    [mdpEnvironment, "psrl"],
  ])
    engine.check({ environment, policies: [{ kind }] });
});

test("a table with no numbers has only its header row removed", async () => {
  for (const header of ["", "from to\n", "Roads\n\nfrom to\n"])
    assert.equal(
      (await importAs("edges", `${header}a b\nb c\nc a\nd e`)).graph.edges.length,
      4,
      header,
    );
});

test("a table too large for a link is saved intact in a file", async () => {
  const table = Array.from({ length: 300_000 }, (_, index) => [1 / (index + 3), index % 2]);
  const experiment = { title: "[\n  []\n]", environment: { kind: "losses", table } };
  await assert.rejects(makeLink("", experiment), /too big for a link/);
  assert.equal(JSON.stringify(JSON.parse(formatDocument(experiment))), JSON.stringify(experiment));
});

const tempDirectory = mkdtempSync(join(tmpdir(), "regret-lab-data-"));
after(() => rmSync(tempDirectory, { recursive: true }));

function runWithFiles(files, commandLine) {
  for (const [fileName, content] of Object.entries(files))
    writeFileSync(join(tempDirectory, fileName), content);
  const cliPath = join(repositoryRoot, "dist", "cli.js");
  return spawnSync(process.execPath, [cliPath, ...commandLine.split(" ")], {
    cwd: tempDirectory,
    encoding: "utf8",
  });
}

test("the command line runs a table by its path, and reports each column's role", () => {
  const { stdout, stderr } = runWithFiles(
    {
      "trial.csv": "Age;Drug;Cured\r\n30;A;0,5\r\n41;B;1\r\n52;A;0\r\n",
      "study.json": '{ "policies": [{ "kind": "uniform" }], "horizon": 40 }',
    },
    "run study.json --data trial.csv --as outcomes --columns reward=cured --format json",
  );
  const { experiment, policies } = JSON.parse(stdout);
  assert.deepEqual(experiment.environment.names, ["A", "B"]);
  assertNear(policies[0].regret.mean.at(-1), 20 * 0.75, 4 * policies[0].regret.stderr.at(-1));
  assert.match(
    stderr,
    /Read 3 rows as outcomes; column 1 \(Age\): ignored; column 2 \(Drug\): arm/,
  );
  const tableOnlyResult = runWithFiles(
    { "l.csv": "0,1\n1,0\n0,0" },
    "run l.csv --as losses --format json",
  );
  assert.equal(JSON.parse(tableOnlyResult.stdout).experiment.horizon, 3);
});

test("the command line exits 2 for data that it cannot read", () => {
  const files = { "bad.csv": "a,b\n0,1\n1,x", "old.csv": Buffer.from("café,1", "latin1") };
  for (const [commandLine, expectedMessage] of [
    ["run bad.csv --as losses", /Row 3, column 2 \(b\) must be a number/],
    ["run bad.csv", /--as must say what the data holds/],
    ["run bad.csv --as labelled --columns label=c", /There is no column "c"/],
    ["link old.csv --as outcomes", /not UTF-8/],
  ]) {
    const { status, stderr } = runWithFiles(files, commandLine);
    assert.equal(status, 2, commandLine);
    assert.match(stderr, expectedMessage);
  }
});

test("repeated names beside numbers suggest outcomes, in any language", async () => {
  const inferPurpose = async (text) => (await readLayout(text, {})).inferredPurpose;
  assert.equal(
    await inferPurpose("Behandlung;Ergebnis\nÄpfel;0,5\nBirnen;1\näpfel;0\n"),
    "outcomes",
  );
  assert.equal(await inferPurpose("x,y,Art\n1,2,a\n3,4,b\n5,6,a\n"), "labelled");
  assert.equal(await inferPurpose("a,b\n0,1\n0,1\n"), undefined);
});
