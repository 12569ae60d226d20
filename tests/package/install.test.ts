// Tests the installed package, outside the repository.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { repositoryRoot } from "../../wasm/process.ts";
import { readText } from "../../web/build/files.ts";
import { chromiumPath, openSite } from "../browser/harness.ts";
import { getFinalEstimate, runExperiment } from "../engine/support.ts";
import { createTempDirectory } from "../temp-directory.ts";

// Omits the variables that `npm test` adds, which would resolve to the repository's packages.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([key]) => !/^(npm_(package|lifecycle|config_local)|NODE_TEST)/.test(key),
  ),
);
env.PATH = env.PATH.split(":")
  .filter((directory) => !directory.includes("node_modules"))
  .join(":");
// npm 12 rejects a git dependency without this setting.
env.npm_config_allow_git = "all";

const runCommand = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe", timeout: 1_200_000 });
const exampleSource = /```js\n(.*?)```/s.exec(readText("docs/api.md"))[1];
const experiment = {
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: [{ kind: "thompson" }],
};
const expectedRegret = getFinalEstimate((await runExperiment(experiment)).policies[0]).mean;

function installPackage(packageSpecifier) {
  const projectDirectory = createTempDirectory();
  writeFileSync(join(projectDirectory, "package.json"), '{"type": "module"}');
  runCommand(
    projectDirectory,
    "npm",
    "install",
    "--no-audit",
    "--no-fund",
    "--prefer-offline",
    packageSpecifier,
  );
  return projectDirectory;
}

function assertPackageWorks(projectDirectory) {
  writeFileSync(join(projectDirectory, "example.js"), exampleSource);
  assert.match(
    runCommand(projectDirectory, process.execPath, "example.js"),
    new RegExp(`^${expectedRegret}$`, "m"),
  );
  const cliPath = join(projectDirectory, "node_modules", ".bin", "regret-lab");
  writeFileSync(join(projectDirectory, "e.json"), JSON.stringify(experiment));
  assert.equal(
    getFinalEstimate(
      JSON.parse(runCommand(projectDirectory, cliPath, "run", "e.json", "--format", "json"))
        .policies[0],
    ).mean,
    expectedRegret,
  );
  const customExperiment = JSON.stringify({
    ...experiment,
    policies: [{ kind: "custom" }],
    runs: 2,
  });
  const scriptSource = `import("regret-lab").then(({ run }) => run(${customExperiment})).then(({ policies }) => process.stdout.write(String(policies[0].runs)))`;
  assert.equal(runCommand(projectDirectory, process.execPath, "-e", scriptSource), "2");

  runCommand(projectDirectory, cliPath, "site", "public/lab", "--base", "https://example.org/lab");
  for (const fileName of [
    "regret-lab.js",
    "lessons.js",
    "javascript-runtime.js",
    "code-editor.js",
    "workbook.js",
    "NOTICES.txt",
  ])
    assert.ok(existsSync(join(projectDirectory, "public/lab", fileName)), fileName);
  assert.match(
    readFileSync(join(projectDirectory, "public/lab/index.html"), "utf8"),
    /content="https:\/\/example.org\/lab\/"/,
  );
  mkdirSync(join(projectDirectory, "course"));
  writeFileSync(
    join(projectDirectory, "course/one.md"),
    `# One\n\n$x^2$\n\n\`\`\`experiment\n${JSON.stringify({ experiment })}\n\`\`\`\n`,
  );
  runCommand(projectDirectory, cliPath, "site", "public/lab", "--lessons", "course");
  assert.match(
    readFileSync(join(projectDirectory, "public/lab/course.js"), "utf8"),
    /"title":"One"/,
  );
  runCommand(projectDirectory, cliPath, "plot", "e.json", "--out", "e.pdf");
  assert.match(readFileSync(join(projectDirectory, "e.pdf"), "latin1"), /^%PDF/);
  writeFileSync(join(projectDirectory, "public/index.html"), "Mine");
  assert.equal(spawnSync(cliPath, ["site", "public"], { cwd: projectDirectory }).status, 2);
  assert.equal(readFileSync(join(projectDirectory, "public/index.html"), "utf8"), "Mine");
}

const tarballDirectory = createTempDirectory();
const tarballName = runCommand(
  repositoryRoot,
  "npm",
  "pack",
  "--ignore-scripts",
  "--pack-destination",
  tarballDirectory,
)
  .trim()
  .split("\n")
  .at(-1);
const installTarball = () => installPackage(join(tarballDirectory, tarballName));

test("the npm tarball provides the API, its types, the CLI and the site", () => {
  const projectDirectory = installTarball();
  assertPackageWorks(projectDirectory);

  writeFileSync(
    join(projectDirectory, "typed.ts"),
    `import { check, DocumentError, type Experiment, mount, run } from "regret-lab";
    const experiment: Experiment = ${JSON.stringify(experiment)};
    const report = await run(await check(experiment), { onProgress: ({ share }) => share.toFixed() });
    report.policies[0]?.regret?.mean.at(-1)?.toFixed();
    new DocumentError("", "").path.trim();
    mount(document.body, experiment, { charts: ["watch"] }).unmount();
    // @ts-expect-error
    experiment.policies.push({ kind: "ucb", epsilon: 1 });`,
  );
  const tscPath = join(repositoryRoot, "node_modules", "typescript", "bin", "tsc");
  runCommand(
    projectDirectory,
    process.execPath,
    tscPath,
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "typed.ts",
  );
});

const bundlerScripts = {
  "vite@6.4.6": `import { build } from "vite";
    await build({ logLevel: "error", build: { outDir: "site" } });`,
  "webpack@5.114.6": `import { copyFileSync } from "node:fs";
    import { resolve } from "node:path";
    import webpack from "webpack";
    const output = { path: resolve("site"), filename: "main.js", publicPath: "/" };
    webpack({ mode: "production", entry: "./main.js", output, optimization: { minimize: false } }, (error, stats) => {
      if (error || stats.hasErrors()) throw error ?? new Error(stats.toString("errors-only"));
      copyFileSync("index.html", "site/index.html");
    });`,
};

for (const [bundlerSpecifier, buildScript] of Object.entries(bundlerScripts)) {
  test(`from npm pack: ${bundlerSpecifier} bundles the API and the element, with their lazy modules`, async (context) => {
    const projectDirectory = installTarball();
    runCommand(
      projectDirectory,
      "npm",
      "install",
      "--no-audit",
      "--no-fund",
      "--prefer-offline",
      bundlerSpecifier,
    );
    const experimentJson = JSON.stringify(experiment);
    const contentByFileName = {
      "build.js": buildScript,
      "index.html": `<!doctype html><link rel="icon" href="data:,"><main></main><regret-lab charts="watch">${experimentJson}</regret-lab><script type="module" src="/main.js"></script>`,
      "main.js": `import "regret-lab/element";
        import { mount, run } from "regret-lab";
        mount(document.querySelector("main"), ${experimentJson}, { charts: ["watch"] });
        run(${experimentJson}).then(({ policies }) => (window.regret = policies[0].regret.mean.at(-1)));`,
    };
    for (const [fileName, content] of Object.entries(contentByFileName))
      writeFileSync(join(projectDirectory, fileName), content);
    runCommand(projectDirectory, process.execPath, "build.js");
    if (!chromiumPath) return context.skip("no Chromium to run the bundle");

    const site = await openSite(join(projectDirectory, "site"));
    context.after(() => site.close());
    const page = await site.newPage({ viewport: { width: 900, height: 2000 } });
    await page.goto(site.address);
    await page.locator(".watch .chart svg").nth(1).waitFor();
    assert.equal(
      await (await page.waitForFunction(() => window.regret)).jsonValue(),
      expectedRegret,
    );
    assert.deepEqual(page.problems, []);
  });
}

test("installing from a git URL builds the package", () => {
  const cloneDirectory = join(createTempDirectory(), "repository");
  mkdirSync(cloneDirectory);
  for (const relativePath of runCommand(
    repositoryRoot,
    "git",
    "ls-files",
    "--cached",
    "--others",
    "--exclude-standard",
  )
    .trim()
    .split("\n")) {
    if (existsSync(join(repositoryRoot, relativePath)))
      cpSync(join(repositoryRoot, relativePath), join(cloneDirectory, relativePath));
  }
  runCommand(cloneDirectory, "git", "init", "--quiet");
  runCommand(cloneDirectory, "git", "add", "--all");
  runCommand(
    cloneDirectory,
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.org",
    "commit",
    "--quiet",
    "--message=Snapshot",
  );
  assertPackageWorks(installPackage(`git+${pathToFileURL(cloneDirectory)}`));
});
