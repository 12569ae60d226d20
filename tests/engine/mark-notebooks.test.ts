import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repositoryRoot } from "../../wasm/process.ts";
import { extractPolicy } from "../../web/apps/cli/marking/notebook.ts";
import { readText } from "../../web/build/files.ts";
import { createNotebook } from "./marking.ts";

const extractCode = (...cells) => extractPolicy(createNotebook(...cells)).code;
const createClass = (body) => `class Policy:\n    def choose(self, t):\n        ${body}`;

/** Asserts that exactly those `cells` that start with "+" are extracted. */
function assertExtracted(...cells) {
  const expectedCells = cells.filter((cell) => cell[0] === "+").map((cell) => `${cell.slice(1)}\n`);
  assert.equal(
    extractCode(...cells.map((cell) => cell.replace(/^\+/, ""))),
    expectedCells.join(""),
  );
}

test("plots, experiments, magics and unused imports are omitted", () =>
  assertExtracted(
    "!pip install matplotlib\n%matplotlib inline",
    "%%bash\nmath = (",
    "import matplotlib.pyplot as plt",
    "+import math",
    "+from random import (choice,\n  random as draw)",
    "+C = 2",
    "math.log?",
    `+${createClass("return draw() + math.sqrt(C) + bonus(t)")}`,
    "+def bonus(t):\n    return t",
    "def simulate(): return Policy().choose(1)",
    "for C in [1, 2]:\n    plt.plot(simulate())",
    "math.fsum(results)",
  ));

test("a local name does not cause extraction of a global with that name", () =>
  assertExtracted(
    "import numpy as np",
    "rewards = np.zeros(3); i = t = key = np.e",
    "+rate = 1",
    "+arms = 3",
    "+from math import log",
    `+${createClass("rewards = [i for i in range(t)]\n        return max(rewards, key=log)")}
    def log(self, rate=rate):
        return sum(arms for arms in range(arms))`,
  ));

test("statements that fill a table or extend the class are retained", () =>
  assertExtracted(
    "+table, sizes = {}, []",
    "+for n in range(3):\n    table[n] = n",
    "+sizes.append(1)",
    "+def prepare():\n    global scale\n    scale = 2",
    "+prepare()",
    `+${createClass("return table[0] + sizes[0] * scale")}`,
    "+def learn(self, arm, reward): pass",
    "+Policy.learn = learn",
  ));

test("the last Policy replaces earlier drafts, unless it extends one", () => {
  assertExtracted(
    "import numpy",
    createClass("return numpy.e"),
    "def bonus(t:\n    return",
    "+def bonus(t): return 0",
    `+${createClass("return bonus(t)")}`,
    "+class Policy(Policy):\n    pass",
    "from ucb import Policy",
  );
  const invalidSource = "class Policy:\n    def choose(self, t)\n        return 0";
  assertExtracted(createClass("return 0"), `+${invalidSource}`);
});

test("Markdown is ignored, and a __future__ import comes first", () => {
  const markdownCell = { cell_type: "markdown", source: "C = 3" };
  const policySource = createClass("return (C\n            %k)");
  assert.equal(
    extractCode(
      "  C = 2",
      markdownCell,
      "from __future__ import annotations",
      `%%time\n${policySource}`,
    ),
    `from __future__ import annotations\nC = 2\n${policySource}\n`,
  );
});

test("a file that is not a notebook is rejected with the cause", () => {
  assert.throws(() => extractPolicy("<html>"), /is not a valid notebook/);
  assert.throws(() => extractPolicy('{"worksheets":[]}'), /format 4/);
});

test("every solution of the corpus retains the definitions and imports that it uses", () => {
  const corpusDirectory = join("tests", "data", "submissions");
  const fileNames = readdirSync(join(repositoryRoot, corpusDirectory), { recursive: true });
  for (const solutionPath of fileNames.filter((fileName) => fileName.endsWith(".py"))) {
    const source = readText(join(corpusDirectory, solutionPath));
    const code = extractCode(source, "import matplotlib\nmatplotlib.plot(Policy)");
    assert.doesNotMatch(code, /matplotlib/, solutionPath);
    const definitionMatches = source.matchAll(/^(?:def |class |import )?(\w+)(?: =|[(:]|$).*/gm);
    for (const [line, identifier] of definitionMatches)
      if (new RegExp(`(?<![.\\w])${identifier}[.(]`).test(code))
        assert.ok(code.includes(line), `${solutionPath}: ${line}`);
  }
});

test("a name has its value at the policy's cell, or else its first later value", () =>
  assertExtracted(
    "+C = 2",
    `+${createClass("return C * D")}`,
    "C = 0.5\nprint(C)",
    "+D = 1",
    "D = 3",
  ));

test("an unused module is removed from a multi-module import", () => {
  const policySource = createClass("return math.e");
  assert.equal(
    extractCode("import math, numpy as np  # a, b", policySource),
    `import math\n${policySource}\n`,
  );
});

test("a star import of a missing module fails only if a name stays undefined", {
  skip: spawnSync("python3", ["-V"]).status !== 0,
}, () => {
  const runPolicy = (body) => {
    const code = extractCode("from math import *\nfrom absent.plots import *", createClass(body));
    return spawnSync("python3", ["-c", `${code}print(Policy().choose(4))`], { encoding: "utf8" });
  };
  assert.equal(runPolicy("return max(sqrt(t), 1)").stdout, "2.0\n");
  assert.match(runPolicy("return zeros(t)").stderr, /No module named 'absent'/);
});
