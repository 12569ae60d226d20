// Helper modules in the sandbox and under --python, and the confinement of --python.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { repositoryRoot } from "../../wasm/process.ts";
import {
  armAssignment,
  armAssignmentPath,
  assertRows,
  createPythonSource,
  createZip,
  parseRows,
  runMark,
  writeFiles,
} from "./marking.ts";

const canConfine =
  spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status ===
  0;
const skip = !canConfine && "bubblewrap cannot run here";
const queryPython = (executable, expression) =>
  execFileSync(executable, ["-c", `import sys, site; print(${expression})`], {
    encoding: "utf8",
  }).trim();
const pythonPath = queryPython("python3", "sys.executable");

function runMarkWith(environmentVariables, assignmentPath, exportPath, executable) {
  const args = [assignmentPath, exportPath, "--python", executable, "--workers", "1"];
  return spawnSync(process.execPath, [join(repositoryRoot, "dist", "cli.js"), "mark", ...args], {
    encoding: "utf8",
    env: { ...process.env, ...environmentVariables },
  });
}

/** Returns a policy that scores 5 if `statement` succeeds, and 0 if it raises OSError. */
const createProbe = (statement) =>
  createPythonSource(
    "ARM",
    `import os, socket\nARM = 0\ntry:\n    ${statement}\nexcept OSError:\n    ARM = 2`,
  );

for (const options of [[], ["--python", pythonPath]]) {
  test(`each student imports their own modules, ${options[0] ?? "in the sandbox"}`, () => {
    const mainSource = createPythonSource(
      "ARM",
      "from __future__ import annotations\nfrom helpers import ARM",
    );
    const exportDirectory = writeFiles({
      "a_1_1_ucb.py": mainSource,
      "a_1_2_helpers-1.py": Buffer.from("# coding: latin-1\nARM = len('é') - 1", "latin1"),
      "b_2_3_work.zip": createZip({
        "src/ucb.py": mainSource,
        "src/helpers/__init__.py": "from .arms.values import ARM",
        "src/helpers/arms/__init__.py": "",
        "src/helpers/arms/values.py": "ARM = 1",
      }),
      "c_3_4_ucb.py": mainSource,
      "d_4_5_ucb.py": mainSource,
      "d_4_6_helpers.py": "\n\n\n1 / 0",
      "e_5_7_ucb.py": `${mainSource}\n)`,
      "e_5_8_helpers.py": "ARM = 0",
    });
    assertRows(
      parseRows(runMark(exportDirectory, ...options)),
      ["submission", "total", "message"],
      [
        ["a_1_1_ucb.py", "5", ""],
        ["b_2_3_work.zip/src/ucb.py", "2", /^Best/],
        ["c_3_4_ucb.py", "0", /line 2: .*helpers/],
        ["d_4_5_ucb.py", "0", /line 2: ZeroDivisionError/],
        ["e_5_7_ucb.py", "0", new RegExp(`line ${mainSource.split("\n").length + 1}: SyntaxError`)],
      ],
    );
  });
}

test("confinement denies what an unconfined submission can do", { skip }, async (context) => {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  context.after(() => server.close());
  await once(server, "listening");
  const [exportDirectory, externalDirectory, tempDirectory] = [{}, {}, {}].map((files) =>
    writeFiles(files),
  );
  const markerPath = join(externalDirectory, "marker");
  const probes = {
    assignment: `open(${JSON.stringify(armAssignmentPath)})`,
    environment: 'os.stat("/" if b"kept-out" in open("/proc/self/environ", "rb").read() else "")',
    network: `socket.create_connection(("127.0.0.1", ${server.address().port}))`,
    submission: `open(${JSON.stringify(join(exportDirectory, "network.py"))})`,
    temporary: `os.listdir(${JSON.stringify(tempDirectory)})`,
    write: `open(${JSON.stringify(markerPath)}, "w")`,
  };
  for (const [name, statement] of Object.entries(probes))
    writeFiles({ [`${name}.py`]: createProbe(statement) }, exportDirectory);
  const submissionFiles = {
    "ucb.py": createProbe('open(os.path.join(os.path.dirname(__file__), "arms.txt"))'),
    "arms.txt": "0",
    "../arms.txt/": "",
  };
  writeFiles({ "z.zip": createZip(submissionFiles) }, exportDirectory);
  const environmentVariables = { COURSE_SETTING: "kept-out", TMPDIR: tempDirectory };
  const getTotals = (result) =>
    parseRows(result)
      .map(({ total, message }) => (/Error/.test(message) ? message : total))
      .join("");

  const confinedResult = runMarkWith(
    environmentVariables,
    armAssignmentPath,
    exportDirectory,
    pythonPath,
  );
  assert.match(confinedResult.stderr, /^Python is confined by bubblewrap/);
  assert.deepEqual([getTotals(confinedResult), existsSync(markerPath)], ["0000005", false]);

  const binDirectory = writeFiles({});
  const mkfifoPath = execFileSync("sh", ["-c", "command -v mkfifo"], { encoding: "utf8" }).trim();
  symlinkSync(mkfifoPath, join(binDirectory, "mkfifo"));
  const unconfinedResult = runMarkWith(
    { ...environmentVariables, PATH: binDirectory },
    armAssignmentPath,
    exportDirectory,
    pythonPath,
  );
  assert.match(
    unconfinedResult.stderr,
    /^Python is not confined, since bubblewrap \(bwrap\) is not installed/,
  );
  assert.deepEqual([getTotals(unconfinedResult), existsSync(markerPath)], ["5555555", true]);
  assert.deepEqual(
    readdirSync(tempDirectory).filter((name) => name.startsWith("regret-lab")),
    [],
  );
});

test("a virtual environment's packages are visible, but not an assignment among them", {
  skip,
}, () => {
  const venvDirectory = writeFiles({});
  execFileSync(pythonPath, ["-m", "venv", "--without-pip", venvDirectory]);
  const executable = join(venvDirectory, "bin", "python");
  const packagesDirectory = queryPython(executable, "site.getsitepackages()[0]");
  const [assignmentPath, exportDirectory] = [
    join(packagesDirectory, "hidden.json"),
    join(venvDirectory, "lib", "class"),
  ];
  writeFiles(
    { "course.py": "ARM = 0", "hidden.json": JSON.stringify(armAssignment) },
    packagesDirectory,
  );
  const files = {
    "a.py": createPythonSource("ARM", "from course import ARM\nopen('log.txt', 'w').write('x')"),
    "b.py": createProbe(`os.stat("/" if open(${JSON.stringify(assignmentPath)}).read() else "")`),
    "c.py": createProbe(`open(${JSON.stringify(join(exportDirectory, "a.py"))})`),
  };
  const result = runMarkWith({}, assignmentPath, writeFiles(files, exportDirectory), executable);
  assert.match(result.stderr, /^Python is confined/);
  assertRows(
    parseRows(result),
    ["total", "message"],
    [
      ["5", ""],
      ["0", /regret 3\b/],
      ["0", /regret 3\b/],
    ],
  );
});

test("if bubblewrap cannot run, marking reports the cause and continues", () => {
  const binDirectory = writeFiles({
    bwrap: "#!/bin/sh\necho 'bwrap: no user namespaces' >&2\nexit 1\n",
  });
  chmodSync(join(binDirectory, "bwrap"), 0o755);
  const environmentVariables = { PATH: `${binDirectory}:${process.env.PATH}` };
  const exportDirectory = writeFiles({ "a.py": createPythonSource(0) });
  const result = runMarkWith(environmentVariables, armAssignmentPath, exportDirectory, pythonPath);
  assert.match(result.stderr, /^Python is not confined, .*cannot run .*bwrap: no user namespaces/);
  assertRows(parseRows(result), ["total"], [["5"]]);
});
