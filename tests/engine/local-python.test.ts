// Tests the --policy and --python options.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repositoryRoot } from "../../wasm/process.ts";
import { withLocalPython } from "../../web/apps/cli/local-python.ts";
import { Engine } from "../../web/engine/engine.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import { createTempDirectory } from "../temp-directory.ts";
import {
  createPythonPolicy,
  createTemplatePolicy,
  createThreeArmExperiment,
} from "./custom-code.ts";
import { assertNear, getFinalEstimate, runCli, runExperiment } from "./support.ts";

const pythonExecutable = ["/usr/bin/python3", "python3"].find(
  (executable) => spawnSync(executable, ["-c", "import numpy"]).status === 0,
);
const skip = !pythonExecutable && !process.env.CI && "no Python with NumPy is installed";
const tempDirectory = createTempDirectory();

function writeTempFile(fileName, text) {
  writeFileSync(join(tempDirectory, fileName), text);
  return join(tempDirectory, fileName);
}

function runCliAsJson(experiment, ...args) {
  const { status, stdout, stderr } = runCli(
    ["run", "-", "--format", "json", ...args],
    JSON.stringify(experiment),
  );
  return { status, stderr, ...(stdout && JSON.parse(stdout)) };
}

/**
 * Runs `localPolicies` as files in the local Python, and the policies of `experiment` in the
 * sandbox.
 */
async function runInLocalPython(experiment, localPolicies, { workers = 2, seconds = 30 } = {}) {
  const files = localPolicies.map((policy, index) => ({
    ...policy,
    path: join(tempDirectory, `é ${index}.py`),
  }));
  const engine = await Engine.start(
    withLocalPython(spawnWorker, pythonExecutable, files, seconds),
    workers,
  );
  const labelledPolicies = localPolicies.map((policy, index) => ({ ...policy, label: `${index}` }));
  try {
    const policies = [...labelledPolicies, ...(experiment.policies ?? [])];
    return (await runExperiment({ ...experiment, policies }, engine)).policies;
  } finally {
    engine.pool.close();
  }
}

const numpyCode = `import numpy as np
class Policy:
    def __init__(self, problem):
        self.pulls, self.sums = np.zeros((2, problem.arms))
    def choose(self, t):
        if t <= len(self.pulls):
            return t - 1
        return np.argmax(self.sums / self.pulls + np.sqrt(2 * np.log(t) / self.pulls))
    def learn(self, arm, reward):
        self.pulls[arm] += 1
        self.sums[arm] += reward
if __name__ == "__main__":
    raise SystemExit("only as a script")
`;

test("--policy adds files with a BOM and CRLF line endings, after the document's policies", () => {
  const pythonPath = writeTempFile(
    "mine é.PY",
    `\ufeff${createTemplatePolicy("UCB1", "python").code.replaceAll("\n", "\r\n")}`,
  );
  const javaScriptPath = writeTempFile("other.js", createTemplatePolicy("Thompson").code);
  const { policies } = runCliAsJson(
    createThreeArmExperiment([{ kind: "ucb1", ties: "first" }]),
    "--policy",
    pythonPath,
    "--policy",
    javaScriptPath,
  );
  assert.deepEqual(
    policies.slice(1).map(({ label }) => label),
    ["mine é.PY", "other.js"],
  );
  assertNear(getFinalEstimate(policies[1]).mean, getFinalEstimate(policies[0]).mean, 1e-9);
  assert.deepEqual(
    runCliAsJson(createThreeArmExperiment(undefined), "--policy", javaScriptPath).policies,
    [policies[2]],
  );
});

test("the error names an invalid policy file or Python executable", () => {
  const validPath = writeTempFile("good.py", createPythonPolicy("").code);
  for (const [args, expectedMessage] of [
    [["--policy", writeTempFile("empty.py", " \n")], /empty.py is empty/],
    [["--policy", writeTempFile("notes.txt", "x")], /notes.txt must be a .py or .js file/],
    [["--python", "python3"], /only a .py file that --policy names/],
    [["--policy", validPath, "--python", join(tempDirectory, "none")], /--python: cannot run/],
  ]) {
    const { status, stderr } = runCliAsJson(
      createThreeArmExperiment([createPythonPolicy("")]),
      ...args,
    );
    assert.equal(status, 2);
    assert.match(stderr, expectedMessage);
  }
});

test("NumPy plays on the same rewards, and the document's code stays in the sandbox", {
  skip,
}, () => {
  const markerPath = join(tempDirectory, "marker");
  const sandboxedPolicy = createPythonPolicy(`open(${JSON.stringify(markerPath)}, "w")`);
  const experiment = createThreeArmExperiment([{ kind: "ucb1", ties: "first" }, sandboxedPolicy]);
  const { status, policies } = runCliAsJson(
    experiment,
    "--policy",
    writeTempFile("np.py", numpyCode),
    "--python",
    pythonExecutable,
  );
  assertNear(getFinalEstimate(policies[2]).mean, getFinalEstimate(policies[0]).mean, 1e-9);
  assert.match(policies[1].error, /the sandbox has no files/);
  assert.deepEqual([status, existsSync(markerPath)], [1, false]);
});

test("mark runs only .py files in the local Python, and imports none from the working directory", {
  skip,
}, () => {
  mkdirSync(join(tempDirectory, "class"));
  const checks = [{ name: "A", experiment: createThreeArmExperiment([]), claims: [{ atMost: 9 }] }];
  writeTempFile("class/np.py", numpyCode);
  writeTempFile("class/random.py", "raise SystemExit");
  writeTempFile(
    "class/saved.json",
    JSON.stringify(createThreeArmExperiment([{ ...createPythonPolicy(""), code: numpyCode }])),
  );
  const args = [
    join(repositoryRoot, "dist", "cli.js"),
    "mark",
    writeTempFile("a.json", JSON.stringify({ checks })),
    ".",
    "--python",
    pythonExecutable,
  ];
  const { stdout } = spawnSync(process.execPath, args, { cwd: join(tempDirectory, "class") });
  assert.match(
    String(stdout),
    /\nnp.py,1,1,\nrandom.py,0,0,.*\nsaved.json,0,0,.*No module named 'numpy'/,
  );
});

test("every generator is seeded for each run, whatever the workers", { skip }, async () => {
  writeTempFile("own_helper.py", "import random\nrng = random.Random(0)");
  const top = "import os, random, secrets, time, numpy as np, own_helper";
  const generators = [
    ["random.seed(1)", "random.randrange(3)"],
    ["random.Random(0)", "rng.randrange(3)"],
    ["random.Random(time.time())", "rng.randrange(3)"],
    ["random.SystemRandom()", "rng.randrange(3)"],
    ["own_helper.rng", "rng.randrange(3)"],
    ["np.random.seed(1)", "np.random.randint(3)"],
    ["np.random.default_rng()", "rng.integers(3)"],
    ["np.random.default_rng(0)", "rng.integers(3)"],
    ["np.random.RandomState()", "rng.randint(3)"],
    ["np.random.RandomState(0)", "rng.randint(3)"],
    ["np.random.Generator(np.random.PCG64(0))", "rng.integers(3)"],
  ];
  const localPolicies = generators.map(([setupCode, drawExpression]) =>
    createPythonPolicy(`return ${drawExpression}`, { top: `${top}; rng = ${setupCode}` }),
  );
  const experiment = createThreeArmExperiment([], { horizon: 10, runs: 100 });
  const policies = await runInLocalPython(experiment, localPolicies);
  // The gaps 0, 0.1 and 0.3 have mean 2/15 and variance 7/450.
  for (const policy of policies) {
    const { mean, stderr } = getFinalEstimate(policy);
    assertNear(stderr, Math.sqrt((10 * 7) / 450 / 100), 0.01, policy.label);
    assertNear(mean, 4 / 3, 4 * stderr);
  }
  assert.deepEqual(await runInLocalPython(experiment, localPolicies, { workers: 1 }), policies);
});

test("each family gives the local Python the same inputs as the sandbox", { skip }, async () => {
  const mdpPolicy = createPythonPolicy("return (t + state + step) % 2", {
    learn: "print(arm, reward, *move)",
  });
  mdpPolicy.code = mdpPolicy.code
    .replace("t):", "t, state, step):")
    .replace("reward):", "reward, *move):");
  for (const [environment, policy] of [
    [
      { kind: "linear", actionSet: { kind: "fresh", count: 4 }, theta: [1, 0] },
      createTemplatePolicy("LinUCB", "python"),
    ],
    [{ kind: "bernoulli", means: [0.6, 0.3] }, createTemplatePolicy("Thompson", "python")],
    [{ kind: "paths", rows: 3, cols: 3 }, createTemplatePolicy("CombUCB", "python")],
    [{ kind: "beat-deterministic", arms: 3 }, createTemplatePolicy("UCB1", "python")],
    [
      { kind: "bernoulli", means: [0.6, 0.3], delay: 3 },
      { ...createTemplatePolicy("ε-greedy", "python"), parameters: { epsilon: 0 } },
    ],
    [{ kind: "riverswim", length: 4 }, mdpPolicy],
  ]) {
    const experiment = { environment, horizon: 20, runs: 2 };
    const [localReport] = await runInLocalPython(experiment, [policy], { workers: 1 });
    const [sandboxReport] = (
      await runExperiment({ ...experiment, policies: [{ ...policy, label: "0" }] })
    ).policies;
    assert.deepEqual([localReport.error, localReport], [undefined, sandboxReport]);
  }
});

test("a crash, an exit or an error stops only that policy", { skip }, async () => {
  const top = "import os, signal, sys";
  const errorCases = [
    [
      createPythonPolicy("if t == 3: os.kill(os.getpid(), signal.SIGSEGV)", { top }),
      /^run 1, round 3, line 6: Python crashed \(Segmentation/,
    ],
    [createPythonPolicy("os._exit(3)", { top }), /^run 1, round 1: Python stopped/],
    [createPythonPolicy("sys.exit('bye')", { top }), /line 6: SystemExit: bye/],
    [
      createPythonPolicy("self.t = t", { learn: "1 / (self.t - 7)" }),
      /^run 1, round 7, line 9: ZeroDivisionError/,
    ],
    [
      createPythonPolicy("self.t = t", { learn: "1 / (self.t - 40)" }),
      /^run 1, round 40, line 9: ZeroDivisionError/,
    ],
    [createPythonPolicy("if t"), /^line 6: SyntaxError: /],
  ];
  const experiment = createThreeArmExperiment([{ kind: "ucb1" }], { runs: 2 });
  const policies = await runInLocalPython(experiment, [
    ...errorCases.map(([policy]) => policy),
    createPythonPolicy("print(t)"),
  ]);
  for (const [index, [, expectedMessage]] of errorCases.entries())
    assert.match(policies[index].error, expectedMessage);
  assert.deepEqual(
    policies.slice(-2).map(({ runs }) => runs),
    [2, 2],
  );
  assert.match(policies.at(-2).log, /^1\n2\n/);
});

test("a hanging policy times out, even if it catches every exception", { skip }, async () => {
  const hangingPolicy = createPythonPolicy(
    "while True:\n  try: time.sleep(99)\n  except BaseException: pass",
    {
      top: "import time",
    },
  );
  const [localReport, builtInReport] = await runInLocalPython(
    createThreeArmExperiment([{ kind: "ucb1" }], { runs: 1 }),
    [hangingPolicy],
    {
      seconds: 1.5,
    },
  );
  assert.match(localReport.error, /^run 1, round 1, line 7: it gave no answer within 1.5 s/);
  assert.equal(builtInReport.runs, 1);
});
