// Tests each limit in docs/ at and just above its value, on the shipped WebAssembly. The run-time
// limits of custom code are tested in custom-policy-errors.test.ts.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { constants, deflateRawSync } from "node:zlib";
import { Engine } from "../../web/engine/engine.ts";
import { checkFileSize } from "../../web/engine/experiment/document-file.ts";
import { makeLink, maxUrlLength, readLink } from "../../web/engine/link/link.ts";
import { checkDataSize } from "../../web/engine/tables/data-file.ts";
import { splitText } from "../../web/engine/tables/delimited-text.ts";
import { createSheet } from "../../web/engine/tables/sheet.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import { createRawLink, engine } from "./support.ts";
import { importEnvironment } from "./table-support.ts";

const createList = (length, getEntry = () => 0) =>
  Array.from({ length }, (_, index) => getEntry(index));
const createTable = (rowCount, columnCount, getEntry = () => 0) =>
  createList(rowCount, (rowIndex) =>
    createList(columnCount, (columnIndex) => getEntry(rowIndex, columnIndex)),
  );
const createIdentity = (size) =>
  createTable(size, size, (rowIndex, columnIndex) => Number(rowIndex === columnIndex));
const twoArms = { kind: "bernoulli", means: [0.5, 0.4] };
const createDocument = (environment, policy = "thompson", overrides = {}) => ({
  environment,
  policies: [policy.kind ? policy : { kind: policy }],
  horizon: 1,
  runs: 1,
  ...overrides,
});
const createLinear = (overrides, policy = "linear-thompson") =>
  createDocument({ kind: "linear", prior: {}, ...overrides }, policy);
const createMdp = (overrides, policy = "psrl") =>
  createDocument({ kind: "random-mdp", states: 2, actions: 2, length: 2, ...overrides }, policy);
const createControl = (F, G) => createDocument({ kind: "linear-quadratic", F, G }, "lq-thompson");
const createAxis = (stepCount, path = "seed") => ({
  path,
  from: 1,
  to: stepCount,
  steps: stepCount,
});
const code = "function create() { return { choose: () => 0, learn() {} }; }";
const createCustom = (overrides) => createDocument(twoArms, { kind: "custom", code, ...overrides });
const createContextual = (rows) => createDocument({ kind: "contextual", table: rows }, "linucb");

/**
 * Returns a document whose action set is a cube, padded with redundant constraints to
 * `constraintCount` in total.
 */
function createPolytope(constraintCount, dimension, policy) {
  const constraints = createTable(constraintCount, dimension, (rowIndex, columnIndex) =>
    rowIndex % dimension === columnIndex ? (-1) ** Math.floor(rowIndex / dimension) : 0,
  );
  const limits = createList(
    constraintCount,
    (rowIndex) => 1 + Math.floor(rowIndex / dimension / 2),
  );
  return createLinear({ actionSet: { kind: "polytope", constraints, limits }, dimension }, policy);
}

/**
 * Each entry has the maximum size, a function from a size to a document, the error expected at
 * maximum + 1, and optionally a flag to skip the run.
 */
const documentLimits = [
  [
    1e5,
    (n) => createDocument({ ...twoArms, means: createList(n) }),
    /^environment.means .*100000$/,
  ],
  [
    1e5,
    (armCount) => createDocument({ ...twoArms, means: { kind: "random", arms: armCount } }),
    /means.arms .*100000/,
  ],
  [1e9, (horizon) => createDocument(twoArms, "ucb", { horizon }), /^horizon .*1e9/, "not run"],
  [1e7, (runCount) => createDocument(twoArms, "ucb", { runs: runCount }), /^runs .*1e7/, "not run"],
  [
    64,
    (n) => ({ ...createDocument(twoArms), policies: createList(n, () => ({ kind: "ucb" })) }),
    /^policies .*64$/,
  ],
  [
    10_201,
    (n) => createDocument(twoArms, "ucb", { sweep: { x: createAxis(n) } }),
    /^sweep.x .*10201$/,
    "not run",
  ],
  [
    101,
    (n) =>
      createDocument(twoArms, "ucb", { sweep: { x: createAxis(n), y: createAxis(101, "runs") } }),
    /^sweep has 102 × 101 .*10201$/,
    "not run",
  ],
  [
    250,
    (horizon) => createDocument(twoArms, "bayes-optimal", { horizon }),
    /^policies.0.*250/,
    "not run",
  ],
  [
    2000,
    (horizon) => createDocument(twoArms, "gittins", { horizon }),
    /^policies.0.*2000/,
    "not run",
  ],
  [200, (n) => createDocument(twoArms, "ucb", { title: "😀".repeat(n) }), /^title .*200/],
  [
    200,
    (n) => createDocument(twoArms, { kind: "ucb", label: "é".repeat(n) }),
    /^policies.0..label .*200/,
  ],
  [
    200,
    (n) => createDocument({ ...twoArms, names: ["a", "x".repeat(n)] }),
    /^environment.names.1.*200/,
  ],
  [25e6, (n) => JSON.stringify(createDocument(twoArms)).padEnd(n), /^The document .*25 MB$/],
  [50_000, (n) => createCustom({ code: code.padEnd(n) }), /^policies.0..code .*50000/],
  [
    64,
    (n) =>
      createCustom({ parameters: Object.fromEntries(createList(n, (index) => [`p${index}`, 0])) }),
    /more than 64 keys/,
  ],
  [
    100,
    (n) =>
      createDocument({
        ...twoArms,
        means: createList(n, (index) => (1 + index) / 200),
        structure: { kind: "unimodal" },
      }),
    /^environment.*100/,
  ],
  [
    1000,
    (n) => createDocument({ ...twoArms, means: createList(n) }, { kind: "ftpl", noise: "laplace" }),
    /^policies.0.*1000/,
  ],
  [
    5e6,
    (n) => createDocument({ kind: "losses", table: Array(n).fill([0]) }),
    /^environment.table .*5000000$/,
  ],
  [
    5000,
    (n) => createDocument({ kind: "m-sets", m: 1, means: createList(n) }, "ftpl"),
    /^environment.*5000/,
  ],
  [
    400,
    (n) => createDocument({ kind: "m-sets", m: 1, means: createList(n) }, "exp3"),
    /^policies.0.*400/,
  ],
  [
    100,
    (n) => createDocument({ kind: "m-sets", m: 2, means: createList(n) }, "exp3"),
    /^policies.0.*5000/,
  ],
  [200, (dimension) => createLinear({ actionSet: { kind: "ball" }, dimension }), /dimension .*200/],
  [1e5, (n) => createLinear({ actions: Array(n).fill([1]) }), /^environment.actions .*100000/],
  [
    20_000,
    (actionCount) =>
      createLinear({ actionSet: { kind: "random", count: actionCount }, dimension: 200 }),
    /^environment.*4000000/,
  ],
  [1e4, (n) => createLinear({ actions: [[n], [1]] }), /^environment.actions.0..0.*10000/],
  [1e4, (n) => createLinear({ actions: [[1]], theta: [-n], prior: undefined }), /theta.0.*10000/],
  [1e4, (n) => createControl([[0.5]], [[n]]), /^environment.G.0..0.*10000/],
  [500, (n) => createPolytope(n, 2), /constraints .*500/],
  [200, (n) => createPolytope(n, 100), /^environment.actionSet.*20000/],
  [
    100,
    (n) =>
      createLinear({
        actionSet: {
          kind: "polytope",
          constraints: [[1 / 128], [-1]],
          limits: [(n * 9999) / 128, 0],
        },
        dimension: 1,
      }),
    /^environment.actionSet.*1e6/,
  ],
  [
    12,
    (dimension) => createLinear({ actionSet: { kind: "cube" }, dimension }, "linucb"),
    /^policies.0.*12/,
  ],
  [107, (n) => createPolytope(n, 3, "linucb"), /^policies.0.*200000/],
  [
    400,
    (nodeCount) =>
      createDocument({ kind: "graph", graph: { kind: "path", nodes: nodeCount }, prior: {} }),
    /graph.nodes .*400/,
  ],
  [
    20,
    (n) =>
      createControl(
        createTable(n, n),
        createTable(n, 1, () => 1),
      ),
    /^environment.F.*20/,
  ],
  [
    20,
    (n) =>
      createControl(
        createIdentity(1),
        createTable(1, n, () => 1),
      ),
    /^environment.G.*20/,
  ],
  [
    2500,
    (stateCount) => createDocument({ kind: "riverswim", states: stateCount, length: 2 }, "psrl"),
    /states .*2500/,
  ],
  [100, (actionCount) => createMdp({ actions: actionCount }), /^environment.actions .*100/],
  [10_000, (length) => createMdp({ length }), /^environment.length .*10000/],
  [
    200,
    (n) => createMdp({}, { kind: "rlsvi", features: createTable(4, n, () => 1) }),
    /features.*200/,
  ],
  [
    1000,
    (n) => createContextual(createList(n, (index) => [index + 1, index])),
    /^environment.table.*1000/,
  ],
  [
    1000,
    (n) => createContextual(createTable(2, n + 1, (rowIndex) => rowIndex + 1)),
    /^environment.table.*1000/,
  ],
];

const importAs = (purpose, text) => importEnvironment(text, { purpose });
const parseSheet = (text) => createSheet(splitText(text));

const createLines = (lineCount, createLine) => createList(lineCount, createLine).join("\n");
const fileLimits = [
  [200e6, checkFileSize, /limit of 200 MB/],
  [25e6, checkDataSize, /limit of 25 MB/],
  [200_000, (n) => parseSheet("1\t".repeat(n)), /^Row 1 .*200,000 columns/],
  [5e6, (n) => parseSheet(`a\tb\n1\t2${" ".repeat(n - 3)}\r\n`), /5,000,000 characters/],
  [
    1000,
    (n) => importAs("labelled", `label,x\n${createLines(n, (index) => `a${index},1`)}`),
    /^Row 1002, column 1 .*1,000/,
  ],
  [
    50,
    (n) => importAs("labelled", `label,x\n${createLines(n, (index) => `a,c${index}`)}`),
    /^Row 52, column 2 .*50/,
  ],
];

// Limits of 300 s of CPU time and 3 GB of data memory. On Linux the kernel enforces them for the
// whole process.
if (process.platform === "linux")
  execFileSync("prlimit", [`--pid=${process.pid}`, "--data=3000000000", "--cpu=300"]);
async function assertWithinCpuLimit(action) {
  const startCpuUsage = process.cpuUsage();
  await action();
  assert.ok(process.cpuUsage(startCpuUsage).user < 5e6, "CPU time exceeded 5 s");
}
after(() => assert.ok(process.resourceUsage().maxRSS < 2e6, "peak memory exceeded 2 GB"));

for (const [maxSize, createSizedDocument, expectedMessage, skipsRun] of documentLimits) {
  test(`${maxSize} is accepted, and one more gives ${expectedMessage}`, {
    timeout: 60_000,
  }, async () => {
    await assertWithinCpuLimit(() =>
      assert.throws(() => engine.check(createSizedDocument(maxSize + 1)), {
        name: "DocumentError",
        message: expectedMessage,
      }),
    );
    const validatedExperiment = engine.check(createSizedDocument(maxSize));
    for (const { error, regret } of skipsRun
      ? []
      : (await engine.run(validatedExperiment)).policies)
      assert.ok(!error && regret.mean.every(Number.isFinite), error);
  });
}

for (const [maxSize, readSizedFile, expectedMessage] of fileLimits) {
  test(`${maxSize} is read, and one more gives ${expectedMessage}`, async () => {
    await assertWithinCpuLimit(() =>
      assert.rejects(async () => readSizedFile(maxSize + 1), { message: expectedMessage }),
    );
    await assertWithinCpuLimit(() => readSizedFile(maxSize));
  });
}

test("nesting deeper than 32 levels is rejected, at any depth", async () => {
  const createNestedJson = (depth) => `{"title":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;
  assert.throws(() => engine.check(createNestedJson(32)), /title must be text/);
  for (const depth of [33, 1e6]) {
    assert.throws(() => engine.check(createNestedJson(depth)), /more than 32 levels/);
    const link = createRawLink(`{"experiment":${createNestedJson(depth)}}`);
    await assert.rejects(async () => engine.check((await readLink(link)).document), /32 levels/);
  }
});

test("a link that decompresses to 4 GB is rejected", async () => {
  const compressedMegabyte = deflateRawSync(" ".repeat(1e6), {
    finishFlush: constants.Z_FULL_FLUSH,
  });
  const data = Buffer.concat([
    Buffer.of(0x78, 0x9c),
    ...createList(4000, () => compressedMegabyte),
  ]).toString("base64url");
  await assertWithinCpuLimit(() =>
    assert.rejects(readLink(`#e=1.${data.length}.${data}`), /limit of 4 MB/),
  );
});

test("any document under 4 MB makes a link, regardless of link length and uneven row sizes", async () => {
  const denseTable = createTable(20_500, 10, (rowIndex, columnIndex) =>
    Math.abs(Math.sin(rowIndex * 10 + columnIndex)),
  );
  const unevenTable = createTable(100_000, 5, (rowIndex) => (rowIndex % 1000 === 0 ? 1 / 3 : 0));
  for (const rows of [unevenTable, denseTable]) {
    const { experiment } = engine.check(createDocument({ kind: "losses", table: rows }));
    const link = await makeLink("", experiment);
    assert.equal(link.length > maxUrlLength, rows === denseTable);
    assert.deepEqual(engine.check((await readLink(link)).document).experiment, experiment);
  }
});

test("sizes that are individually valid are rejected if their combination exceeds a limit", async () => {
  for (const [document, expectedMessage] of [
    [createMdp({ states: 2500, actions: 100 }), /^policies.0. would need about \d+ MB .* 256 MB$/],
    [
      createDocument({ kind: "riverswim", states: 2500, length: 1e4 }, "psrl"),
      /^policies.0.*256 MB$/,
    ],
    [
      createDocument(twoArms, { kind: "sliding-window-ucb", window: 1e9 }, { horizon: 1e9 }),
      /256 MB$/,
    ],
    [
      createDocument({ kind: "losses", table: Array(1e4).fill(createList(2501)) }),
      /table .*25,000,000 numbers/,
    ],
    [
      createDocument({ kind: "graph", graph: { kind: "grid", rows: 400, cols: 400 }, prior: {} }),
      /graph.*400/,
    ],
  ])
    await assertWithinCpuLimit(() =>
      assert.throws(() => engine.check(document), { message: expectedMessage }),
    );
  const categoriesCsv = `label${",c".repeat(20)}\n${createLines(25_000, (index) => `a${`,v${index % 50}`.repeat(20)}`)}`;
  await assert.rejects(importAs("labelled", categoriesCsv), /limit is 25,000,000/);
  const transitionsCsv = `state,action,next,chance,reward\n${createLines(2000, (index) => `${index},${index % 3},0,1,0`)}`;
  await assert.rejects(importAs("transitions", transitionsCsv), /limit of 1e7/);
});

test("64 policies near the memory limit run sequentially on one worker", async () => {
  const singleWorkerEngine = await Engine.start(spawnWorker, 1);
  const policies = createList(64, (index) => ({
    kind: "sliding-window-ucb",
    window: 15e6 + index,
  }));
  const validatedExperiment = singleWorkerEngine.check({
    ...createDocument(twoArms),
    policies,
    horizon: 1e9,
    runs: 100,
  });
  assert.ok(validatedExperiment.policyBytes.every((bytes) => bytes > 230e6));
  const abortController = new AbortController();
  let sliceCount = 0;
  const onProgress = () => ++sliceCount === 8 && abortController.abort();
  await assert.rejects(
    singleWorkerEngine.run(validatedExperiment, { signal: abortController.signal, onProgress }),
  );
  const [bytes] = await singleWorkerEngine.pool.getMemoryBytes();
  assert.ok(bytes < 320e6, `${bytes} bytes`);
  singleWorkerEngine.pool.close();
});

test("a sweep whose points are slow to validate, or invalid, does not block the main thread", async (t) => {
  const x = { path: "horizon", from: 251, to: 350, steps: 100 };
  const localValidationSpy = t.mock.method(engine.core, "checkPoint");
  const { sweep: sweepReport } = await engine.run(
    engine.check(createDocument(twoArms, "bayes-optimal", { sweep: { x, y: createAxis(3) } })),
  );
  assert.equal(sweepReport.points.filter(({ skipped }) => /250/.test(skipped)).length, 300);
  assert.equal(localValidationSpy.mock.callCount(), 2);
});
