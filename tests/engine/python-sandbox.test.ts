// Tests the sandbox's guarantees for Python code (docs/own-policy.md).
import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "../../web/engine/engine.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import { createPythonPolicy, createThreeArmExperiment } from "./custom-code.ts";
import { assertNear, engine, getFinalEstimate, runExperiment } from "./support.ts";

/** Runs each body as choose(), from line 6, for one round. */
async function runBodies(bodies, top = "") {
  const policies = bodies.map((body, index) => ({
    ...createPythonPolicy(body, { top }),
    label: `${index}`,
  }));
  return (await runExperiment(createThreeArmExperiment(policies, { horizon: 1, runs: 1 })))
    .policies;
}

/** `cases` are pairs of a body and its output, or of a body and a pattern for its error. */
async function assertOutcomes(cases, top) {
  const policies = await runBodies(
    cases.map(([body]) => body),
    top,
  );
  for (const [index, [body, expected]] of cases.entries()) {
    const { error, log } = policies[index];
    if (expected instanceof RegExp) assert.match(error ?? "", expected, body);
    else assert.deepEqual([error, log], [undefined, expected], body);
  }
}

test("the standard library behaves as in any CPython", async () => {
  const top =
    "import bisect, collections, dataclasses, decimal, functools, itertools, math, statistics";
  await assertOutcomes(
    [
      ["print(list({'b': 1, **{'a': 2}, 'c': 3}))", "['b', 'a', 'c']"],
      ["print(sorted('bAaB', key=str.lower))", "['A', 'a', 'b', 'B']"],
      ["print(collections.deque(range(5), maxlen=2))", "deque([3, 4], maxlen=2)"],
      ["print(collections.Counter('abb').most_common(1))", "[('b', 2)]"],
      ["print(statistics.NormalDist().cdf(0), math.fsum([0.1] * 10))", "0.5 1.0"],
      ["print(bisect.bisect([1, 3], 2), len(list(itertools.product('ab', repeat=3))))", "1 8"],
      ["print(dataclasses.make_dataclass('Arm', ['pulls'])(2))", "Arm(pulls=2)"],
      ["print(decimal.Decimal(1) / 8, 2 ** 70)", "0.125 1180591620717411303424"],
      ["match t:\n  case 1: print('first')", "first"],
      ["f = functools.cache(lambda n: n and 1 + f(n - 1))\nprint(f(80))", "80"],
      ["f = lambda n: n and 1 + f(n - 1)\nprint(f(900))", "900"],
      ["import logging; logging.warning('é')", "WARNING:root:é"],
      ["import argparse, csv, pickle, unittest; print(pickle.loads(pickle.dumps({1})))", "{1}"],
    ],
    top,
  );
});

test("code has no page, network, host files or processes", async () => {
  await assertOutcomes(
    [
      ["import js", /line 6: ModuleNotFoundError/],
      ["import _pyodide_core", /line 6: ModuleNotFoundError/],
      ["import ctypes", /line 6: ModuleNotFoundError/],
      ["import socket; socket.socket()", /line 6: OSError: .*the sandbox has no files, network/],
      ["open('package.json')", /line 6: FileNotFoundError: .*the sandbox has no files/],
      [`open(${JSON.stringify(process.execPath)}, 'rb')`, /line 6: FileNotFoundError/],
      ["open('results.txt', 'w')", /line 6: FileNotFoundError/],
      ["os.listdir('/')", /line 6: FileNotFoundError/],
      ["input()", /line 6: EOFError: .*keyboard/],
      ["import subprocess; subprocess.run(['true'])", /line 6: OSError/],
      ["print(os.system('true'), 'PATH' in os.environ)", "-1 False"],
      ["os._exit(0)", /line 6: the code ended Python's process/],
    ],
    "import os",
  );
});

test("every clock is constant, in UTC", async () => {
  const body = `readings = {clock() for clock in (time.time, time.monotonic, time.perf_counter)}
time.sleep(5)
print(readings | {time.time()}, datetime.datetime.now(), time.mktime(time.localtime(86400)))`;
  await assertOutcomes(
    [[body, "{1735689600.0} 2025-01-01 00:00:00 86400.0"]],
    "import datetime, time",
  );
});

test("memory is capped, and the code cannot catch that", async () => {
  const createLimitPattern = (line) =>
    new RegExp(`line ${line}: choose\\(\\) needs more than the limit of 64 MB`);
  await assertOutcomes([
    ["print(len(bytes(60 << 20)))", "62914560"],
    ["bytes(80 << 20)", createLimitPattern(6)],
    ["[0] * 10 ** 9", createLimitPattern(6)],
    ["x = []\nwhile True: x.append([len(x)])", createLimitPattern(7)],
    ["try: bytes(80 << 20)\nexcept MemoryError: pass", createLimitPattern(6)],
  ]);
});

test("an infinite loop stops with its line, even within a built-in or a handler", async () => {
  const createLimitPattern = (line) =>
    new RegExp(`^run 1, round 1, line ${line}: choose\\(\\) does too much work`);
  await assertOutcomes([
    ["while True: pass", createLimitPattern(6)],
    [
      "while True:\n  try: max(range(10 ** 9))\n  except BaseException: pass",
      createLimitPattern(7),
    ],
    ["while True: print(t)", createLimitPattern(6)],
    ["print('the same workers carry on')", "the same workers carry on"],
  ]);
});

test("work is counted deterministically, so a limit is reached at the same instruction on any worker", async () => {
  const body = "for count in range(10 ** 9):\n  sum(range(10 ** 6)); print(count)";
  const [firstReport, secondReport] = await runBodies([body, `${body} # After other work.`]);
  assert.match(firstReport.error, /does too much work/);
  assert.ok(firstReport.log.split("\n").length < 100);
  assert.deepEqual([secondReport.error, secondReport.log], [firstReport.error, firstReport.log]);
});

test("each run starts with a reset interpreter", async () => {
  const body = `for module in (builtins, math, csv): module.seen = getattr(module, 'seen', 0) + 1
sys.path.append('seen')
assert builtins.seen == math.seen == csv.seen == sys.path.count('seen') == t`;
  const { policies } = await runExperiment(
    createThreeArmExperiment([
      createPythonPolicy(body, { top: "import builtins, csv, math, sys" }),
    ]),
  );
  assert.deepEqual([policies[0].error, policies[0].runs], [undefined, 20]);
});

test("every generator draws differently in each run, and repeats with the experiment's seed", async () => {
  const generators = [
    ["random", "rng.randrange(3)"],
    ["random.seed(1)", "random.randrange(3)"],
    ["random.Random()", "rng.randrange(3)"],
    ["random.Random(0)", "rng.randrange(3)"],
    ["None", "random.Random(time.time()).randrange(3)"],
    ["random.SystemRandom()", "rng.randrange(3)"],
    ["None", "secrets.randbelow(3)"],
    ["None", "int.from_bytes(os.urandom(8)) % 3"],
    ["None", "int(3 * self.problem.random.uniform())"],
  ];
  const policies = generators.map(([setupCode, drawExpression]) => ({
    ...createPythonPolicy(`return ${drawExpression}`, {
      top: `import os, random, secrets, time; rng = ${setupCode}`,
    }),
    label: `${setupCode} ${drawExpression}`,
  }));
  const experiment = createThreeArmExperiment(policies, { horizon: 10, runs: 100 });
  const report = await runExperiment(experiment);
  // The gaps 0, 0.1 and 0.3 have mean 2/15 and variance 7/450.
  for (const policy of report.policies) {
    const { mean, stderr } = getFinalEstimate(policy);
    assertNear(stderr, Math.sqrt((10 * 7) / 450 / 100), 0.01, policy.label);
    assertNear(mean, 4 / 3, 4 * stderr, policy.label);
  }
  const singleWorkerEngine = await Engine.start(spawnWorker, 1);
  assert.deepEqual(await runExperiment(experiment, singleWorkerEngine), report);
  singleWorkerEngine.pool.close();
  const reseededReport = await runExperiment({ ...experiment, seed: 2 }, engine);
  for (const [index, { regret }] of reseededReport.policies.entries())
    assert.notDeepEqual(regret, report.policies[index].regret);
});
