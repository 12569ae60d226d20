import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  watch,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { findProgram, repositoryRoot } from "../../wasm/process.ts";
import { findConda } from "../../wasm/toolchain.ts";
import { createSelfContainedPage } from "../../web/panels/share/markup.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { assertNear, runCli, runExperiment } from "./support.ts";

const experiment = {
  format: 1,
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: [{ kind: "thompson", label: '=SUM(A1), "é"' }, { kind: "ucb" }],
  horizon: 300,
  runs: 50,
};
const tempDirectory = createTempDirectory();

function writeTempFile(content, fileName = "experiment.json") {
  writeFileSync(join(tempDirectory, fileName), content);
  return join(tempDirectory, fileName);
}

const experimentPath = writeTempFile(JSON.stringify(experiment));
const runAsJson = (...args) => JSON.parse(runCli(["run", ...args, "--format", "json"]).stdout);

test("JSON output has the documented schema, and equals the engine's report", async () => {
  const report = runAsJson(experimentPath, "--workers", "3");
  assert.deepEqual(report, await runExperiment(experiment));
  assert.equal(report.experiment.policies[1].delta, "auto");
  assert.deepEqual([report.rounds[0], report.rounds.at(-1)], [1, 300]);
  assert.equal(report.policies[1].regret.stderr.length, report.rounds.length);
  assertNear(report.lowerBound.constant, 4.96635, 1e-5);
});

test("a link, standard input and a file with a BOM and CRLF line endings all give the same report", () => {
  const expectedReport = runAsJson(experimentPath);
  const link = runCli([
    "link",
    experimentPath,
    "--base",
    "https://example.org/lab/#old",
  ]).stdout.trim();
  assert.match(link, /^https:\/\/example\.org\/lab\/#e=[\w.-]+$/);
  assert.deepEqual(runAsJson(link), expectedReport);
  assert.deepEqual(
    JSON.parse(runCli(["run", "-", "--format=json"], JSON.stringify(experiment)).stdout),
    expectedReport,
  );
  assert.deepEqual(
    runAsJson(
      writeTempFile(
        `\ufeff${JSON.stringify(experiment, null, "\t").replaceAll("\n", "\r\n")}`,
        "windows.json",
      ),
    ),
    expectedReport,
  );
});

test("the table names the kind of regret, and no progress is printed to a pipe", () => {
  const { stdout, stderr } = runCli(["run", experimentPath]);
  assert.match(stdout, /Mean pseudo-regret after 300 rounds, over 50 runs/);
  assert.match(stdout, /^UCB +\d+\.\d+ +0\.\d+ +\d+\.\d%$/m);
  assert.equal(stderr, "");
});

test("CSV is in long format, and a label is escaped as text", () => {
  const { data } = Papa.parse(runCli(["run", experimentPath, "--format", "csv"]).stdout.trim(), {
    header: true,
  });
  const lastRow = data.find(({ measure, round }) => measure === "pseudoRegret" && round === "300");
  assert.equal(lastRow.policy, `'=SUM(A1), "é"`);
  assert.equal(Number(lastRow.mean), runAsJson(experimentPath).policies[0].regret.mean.at(-1));
});

test("--reference and --measures add paired differences and rates", () => {
  const report = runAsJson(experimentPath, "--reference", "UCB", "--measures", "all");
  const [thompson, ucb] = report.policies;
  assertNear(
    thompson.differences.regret.mean.at(-1),
    thompson.regret.mean.at(-1) - ucb.regret.mean.at(-1),
    1e-9,
  );
  assert.equal(thompson.regretPerRound.mean[0], thompson.regret.mean[0]);
  assert.deepEqual(runAsJson(experimentPath, "--reference", "1", "--measures", "all"), report);
});

test("invalid input exits 2 with the cause, and writes nothing to stdout", () => {
  const cases = [
    [
      [
        "run",
        writeTempFile(
          JSON.stringify({ ...experiment, policies: [{ kind: "ucb", delta: 2 }] }),
          "bad.json",
        ),
      ],
      /policies\[0\]\.delta must be between/,
    ],
    [["link", writeTempFile("{", "broken.json")], /not valid JSON/],
    [
      [
        "run",
        writeTempFile(Buffer.from(`\ufeff${JSON.stringify(experiment)}`, "utf16le"), "wide.json"),
      ],
      /not UTF-8/,
    ],
    [["run", join(tempDirectory, "absent.json")], /Cannot read/],
    [["run", "https://example.org/#e=1.90.abc"], /cut short/],
    [["run", experimentPath, "--workers", "0"], /--workers must be/],
    [["run", experimentPath, "--format", "xml"], /--format must be/],
    [["run", experimentPath, "--fast"], /--fast/],
    [["link", experimentPath, "--base", "javascript:alert(1)"], /--base must be/],
    [["run", experimentPath, "--reference", "2"], /--reference must be/],
    [["run", experimentPath, "--measures", "some"], /--measures must be/],
    [["walk"], /no command "walk"/],
  ];
  for (const [args, expectedMessage] of cases) {
    const { status, stdout, stderr } = runCli(args);
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
    assert.match(stderr, expectedMessage);
  }
});

test("the example in --help runs", () => {
  const example = /\{ "format".*"seed": 1 \}/s.exec(runCli(["--help"]).stdout)[0];
  assert.equal(runCli(["run", "-"], example).status, 0);
});

const runNode = (args, options) =>
  spawnSync(process.execPath, args, { cwd: tempDirectory, encoding: "utf8", ...options });
const cliPath = join(repositoryRoot, "dist", "cli.js");

test("no output format passes a label's control characters to the terminal, and a file name may start with #", () => {
  const policies = [{ kind: "ucb", label: "\x1b=1\x1b[2J\x9b2J\r" }];
  writeTempFile(JSON.stringify({ ...experiment, policies }), "#1.json");
  for (const format of ["table", "csv", "json"]) {
    const { status, stdout } = runNode([cliPath, "run", "#1.json", "--format", format]);
    assert.equal(status, 0);
    assert.doesNotMatch(stdout, /[^\P{Cc}\n]/u, format);
    if (format === "csv") assert.match(stdout, /^"' =1/m);
    if (format === "json")
      assert.equal(JSON.parse(stdout).policies[0].label.includes("\x9b"), true);
  }
});

test("an uncaught error prints fewer than 3,000 characters", () => {
  const apiUrlLiteral = JSON.stringify(pathToFileURL(join(repositoryRoot, "dist", "node.js")));
  const { stderr } = runNode(["-e", `import(${apiUrlLiteral}).then(({ check }) => check("{}"))`]);
  assert.match(stderr, /environment is missing/);
  assert.ok(stderr.length < 3000, `${stderr.length} characters`);
});

test("a full disk gives a one-line error", { skip: !existsSync("/dev/full") }, () => {
  const stdio = ["ignore", openSync("/dev/full", "w"), "pipe"];
  const { status, stderr } = runNode([cliPath, "run", experimentPath], { stdio });
  assert.equal(status, 1);
  assert.match(stderr, /^regret-lab: The output could not be written: ENOSPC.*\n$/);
});

test("a short write to a file is an error", { skip: !findProgram("prlimit") }, () => {
  for (const args of [
    ["run", experimentPath, "--format", "csv"],
    ["run", experimentPath],
    ["link", experimentPath],
    ["--help"],
  ]) {
    const stdio = ["ignore", openSync(join(tempDirectory, "output.txt"), "w"), "pipe"];
    const command = ["--fsize=40", process.execPath, cliPath, ...args];
    const { status, stderr } = spawnSync("prlimit", command, { stdio, encoding: "utf8" });
    assert.equal(status, 1, args.join(" "));
    assert.match(stderr, /The output could not be written: EFBIG/);
  }
});

test("site leaves no temporary file if it is interrupted, and removes those of a killed run", async () => {
  const siteDirectory = createTempDirectory();
  const listPartialFiles = () =>
    readdirSync(siteDirectory, { recursive: true }).filter((fileName) =>
      fileName.endsWith(".partial"),
    );
  const childProcess = spawn(process.execPath, [cliPath, "site", siteDirectory], {
    timeout: 60_000,
  });
  const watcher = watch(
    siteDirectory,
    (_, fileName) => fileName?.endsWith(".partial") && childProcess.kill("SIGINT"),
  );
  const [, signal] = await once(childProcess, "exit");
  watcher.close();
  assert.deepEqual([signal, listPartialFiles()], ["SIGINT", []]);
  for (const fileName of ["index.html.7.partial", "manual/api.html.7.partial", "mine.7.partial"])
    writeFileSync(join(siteDirectory, fileName), "");
  assert.equal(runCli(["site", siteDirectory]).status, 0);
  assert.deepEqual(listPartialFiles(), ["mine.7.partial"]);
});

test("the build finds a conda executable that is not on PATH", () => {
  const [homeDirectory, executablePath] = [createTempDirectory(), writeTempFile("", "micromamba")];
  assert.equal(findConda({ PATH: homeDirectory, HOME: homeDirectory }), undefined);
  for (const variableName of ["MAMBA_EXE", "CONDA_EXE"])
    assert.equal(
      findConda({ PATH: homeDirectory, HOME: homeDirectory, [variableName]: executablePath }),
      executablePath,
    );
});

test("site replaces only files that it wrote, and retains its base URL", () => {
  const siteDirectory = createTempDirectory();
  const readIndexPage = () => readFileSync(join(siteDirectory, "index.html"), "utf8");
  assert.equal(runCli(["site", siteDirectory, "--base", "https://example.org/lab/"]).status, 0);
  assert.equal(runCli(["site", siteDirectory]).status, 0);
  assert.match(readIndexPage(), /content="https:\/\/example.org\/lab\/"/);
  rmSync(join(siteDirectory, ".regret-lab-site"));
  assert.equal(runCli(["site", siteDirectory, "--base", ""]).status, 0);
  assert.doesNotMatch(readIndexPage(), /example.org/);
  appendFileSync(join(siteDirectory, "NOTICES.txt"), "And mine.");
  assert.match(
    runCli(["site", siteDirectory]).stderr,
    /NOTICES.txt is not as this command wrote it/,
  );

  const pageHtml = createSelfContainedPage("", { experiment, view: {} });
  const externalPath = writeTempFile("Mine", "outside.txt");
  for (const [fileName, createFile] of [
    ["index.html", (path) => writeFileSync(path, pageHtml)],
    ["NOTICES.txt", (path) => writeFileSync(path, "Regret Lab is used in this course.")],
    ["lessons.js", (path) => writeFileSync(path, "")],
    ["regret-lab.js", (path) => symlinkSync(externalPath, path)],
    ["workbook.js", (path) => symlinkSync(join(tempDirectory, "absent.txt"), path)],
  ]) {
    const otherSiteDirectory = createTempDirectory();
    createFile(join(otherSiteDirectory, fileName));
    assert.equal(runCli(["site", otherSiteDirectory]).status, 2, fileName);
    assert.deepEqual(readdirSync(otherSiteDirectory), [fileName]);
  }
  assert.equal(readFileSync(externalPath, "utf8"), "Mine");
});
