// Tests a lecturer's custom lessons: the parser, `check` and `siteDirectory --lessons`.
import "../../web/families/registry.ts";
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { repositoryRoot } from "../../wasm/process.ts";
import { readLesson } from "../../web/apps/lessons/read.ts";
import { catalogue } from "../../web/engine/catalogue/lookup.ts";
import { getPolicyPageUrls } from "../../web/engine/link/site-pages.ts";
import {
  hasTables,
  normaliseRow,
  withActions,
  withoutState,
  withState,
} from "../../web/families/mdp/edits.ts";
import { searchItems } from "../../web/ui/search.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { courseFiles, week1, writeCourse } from "./course-fixture.ts";
import { applySplices, createSpliceArbitrary, testProperties } from "./properties.ts";
import { engine, runCli } from "./support.ts";

const findLineNumber = (text, substring) =>
  text.slice(0, text.indexOf(substring)).split("\n").length;
const readModuleData = (modulePath) =>
  JSON.parse(/module\.exports=(.*)\};\n$/s.exec(readFileSync(modulePath, "utf8"))[1]);
const lessonContext = {
  terms: { pull: "One play." },
  getImage: (name) => (name === "images/a coin.svg" ? "data:image/svg+xml;base64,AAAA" : undefined),
  validate: (experiment) => engine.check(experiment),
};

test("each error has its line number, with or without a BOM and CRLF line endings", () => {
  for (const [originalText, replacementText, expectedMessage] of [
    ["\\ln n", "\\lnn n", /formula .* cannot be set: .*\\lnn/],
    ["[[pull]]", "[[push]]", /"push" is not in the glossary/],
    ["a%20coin", "a-dime", /image images\/a-dime.svg is missing/],
    ["images/a%20coin.svg", "https://example.org/a.png", /on another site/],
    ["(week-10.md)", "(javascript:alert)", /not to a web page/],
    ["0.4]", "1.4]", /means\[1\] must be between 0 and 1/],
    ['"runs": 200', '"runs": 200,,', /not valid JSON/],
    ['"higher": "Uniform"', '"higher": "Unicorn"', /must be one of .*not "Unicorn"/],
    ['"factor": 2', '"factr": 2', /factr/],
    ["\\ln n", "\\def\\a#1{\\a{#1#1}}\\a x", /cannot define a macro/],
    ["![A coin]", `${"_a*".repeat(2000)}![A coin]`, /longer than the limit of 5,000/],
    ["order: 1", "order: first", /"order" must be a number/],
  ]) {
    const text = week1.replace(originalText, replacementText);
    for (const fileText of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
      const { errors } = readLesson("x", fileText, lessonContext);
      assert.deepEqual(
        errors.map(({ line }) => line),
        [findLineNumber(text, replacementText)],
        replacementText,
      );
      assert.match(errors[0].message, expectedMessage);
    }
  }
});

test("plain Markdown is a valid lesson, and prices are not parsed as formulas", () => {
  const { title, blocks, errors } = readLesson(
    "x",
    "# My *notes*\n\nIt costs $5 or $10, or \\$x\\$.<!-- Secret -->\n\n$$\na\n- b\n$$\n",
  );
  assert.deepEqual([title, errors], ["My notes", []]);
  assert.match(blocks[0], /^<p>It costs \$5 or \$10, or \$x\$\.<\/p>\n<p><span class="display"/);
  assert.doesNotMatch(blocks[0], /Secret/);
});

test("check runs the claims, and names the file and line of one that fails", () => {
  const courseDirectory = writeCourse();
  const passingResult = runCli(["check", courseDirectory]);
  assert.equal(passingResult.status, 0, passingResult.stderr);
  assert.match(passingResult.stdout, /week-2.md: valid, with 1 figure and 1 claim/);
  const lessonPath = join(courseDirectory, "week-2.md");
  writeFileSync(lessonPath, week1.replace('"factor": 2', '"factor": 200'));
  const failingResult = runCli(["check", lessonPath]);
  assert.equal(failingResult.status, 1);
  assert.ok(
    failingResult.stderr.startsWith(
      `${lessonPath}:${findLineNumber(week1, '"factor"')}: a claim fails: Thompson`,
    ),
    failingResult.stderr,
  );

  for (const [fileName, text, lineNumber] of [
    [
      "e.json",
      '{\n"environment": { "kind": "bernoulli", "means": [0.5] },\n"policies": [{ "kind": "ucbb" }]\n}',
      3,
    ],
    [
      "homework.json",
      courseFiles["homework.json"].replace('"uniform"', '"unicorn"'),
      findLineNumber(courseFiles["homework.json"], '"uniform"'),
    ],
  ]) {
    writeFileSync(join(courseDirectory, fileName), text);
    const { status, stderr } = runCli(["check", join(courseDirectory, fileName)]);
    assert.equal(status, 2);
    assert.ok(stderr.includes(`${fileName}:${lineNumber}: `), stderr);
  }
});

test("site publishes a course in order, retains it on a rerun, and changes nothing for an invalid one", () => {
  const [courseDirectory, siteDirectory] = [writeCourse(), createTempDirectory()];
  const listImages = () =>
    readdirSync(siteDirectory).filter((fileName) => fileName.startsWith("images-"));
  const readPublishedText = () =>
    readFileSync(join(siteDirectory, ".regret-lab-site"), "utf8") +
    readFileSync(join(siteDirectory, "course.js"), "utf8");
  assert.equal(runCli(["site", siteDirectory, "--lessons", courseDirectory]).status, 0);
  const { title, lessons } = readModuleData(join(siteDirectory, "course.js"));
  assert.equal(title, 'Bandits & "more"');
  assert.deepEqual(
    lessons.map(({ slug }) => slug),
    ["week-2", "week-3", "week-10", "homework"],
  );
  assert.match(lessons[0].thumbnail, /^<svg.*var\(--series-0\).*var\(--series-1\)/);
  assert.deepEqual(lessons[0].policies, ["finite-thompson", "finite-uniform"]);
  assert.deepEqual(listImages(), [lessons[0].imageFile]);
  const publishedText = readPublishedText();
  assert.doesNotMatch(publishedText, /Secret|Unused/);

  assert.equal(runCli(["site", siteDirectory]).status, 0);
  assert.deepEqual(readModuleData(join(siteDirectory, "course.js")).lessons, lessons);
  assert.equal(listImages().length, 1);

  const previousText = readPublishedText();
  const externalPath = join(createTempDirectory(), "private.png");
  writeFileSync(externalPath, "Secret");
  symlinkSync(externalPath, join(courseDirectory, "link.png"));
  writeFileSync(
    join(courseDirectory, "bad.md"),
    "# Bad\n\n![](absent.png)\n\n![](link.png)\n[Next](gone.md)\n",
  );
  const { status, stderr } = runCli(["site", siteDirectory, "--lessons", courseDirectory]);
  assert.equal(status, 2);
  assert.match(
    stderr,
    /bad.md:3: the image absent.png is missing\n.*bad.md:5: .*outside.*\n.*bad.md:6: the link to gone.md/,
  );
  assert.equal(readPublishedText(), previousText);

  assert.equal(runCli(["site", siteDirectory, "--lessons", ""]).status, 0);
  assert.deepEqual(
    [readModuleData(join(siteDirectory, "course.js")).lessons, listImages()],
    [[], []],
  );
});

test("site publishes only the assignments that are named, and only known front matter", () => {
  const createAssignment = (title) => courseFiles["homework.json"].replace("First homework", title);
  const files = {
    "hidden.json": createAssignment("Secret marking"),
    "linked.json": createAssignment("Linked"),
    "extra one.json": createAssignment("Extra"),
    "week-3.md":
      "---\ntitle: Middle\nsolution: |\n  Secret\n  title: Secret\nmarking: hidden.json\n---\n[Do this](linked.json) <!-- [x](hidden.json) -->\n",
  };
  for (const assignmentList of [
    'homework, "extra one.json"',
    "\n  - homework.json # hidden.json\n\n  - extra one\nnotes:\n  - hidden.json",
  ]) {
    const siteDirectory = createTempDirectory();
    const courseDirectory = writeCourse({
      ...files,
      "course.md": `---\nassignments: ${assignmentList}\n---\n`,
    });
    const { status, stdout } = runCli(["site", siteDirectory, "--lessons", courseDirectory]);
    assert.equal(status, 0);
    assert.match(stdout, /Did not publish .*hidden\.json/);
    const { lessons } = readModuleData(join(siteDirectory, "course.js"));
    const titles = lessons.map(({ title }) => title).sort();
    assert.deepEqual(titles, [
      "Coins & <b>luck</b>",
      "Extra",
      "First homework",
      "Last",
      "Linked",
      "Middle",
    ]);
    assert.doesNotMatch(JSON.stringify(lessons), /Secret|hidden\.json/);
  }
  const misspeltCourseDirectory = writeCourse({
    "course.md": "---\nassignments: homwork.json\n---\n",
  });
  const { status, stderr } = runCli([
    "site",
    createTempDirectory(),
    "--lessons",
    misspeltCourseDirectory,
  ]);
  assert.equal(status, 2);
  assert.match(stderr, /"assignments" lists homwork\.json, which is not an assignment/);
});

test("every link in the manual and on a policy's card resolves to a page and a heading", () => {
  const manualDirectory = join(repositoryRoot, "dist", "manual");
  const htmlByPath = new Map(
    readdirSync(manualDirectory).map((fileName) => [
      join(manualDirectory, fileName),
      readFileSync(join(manualDirectory, fileName), "utf8"),
    ]),
  );
  const links = [
    ...[...htmlByPath].flatMap(([sourcePage, html]) =>
      [...html.matchAll(/<a href="(?!https:)(.*?)"/g)].map(([, href]) => [sourcePage, href]),
    ),
    ...catalogue.policies.flatMap((policy) =>
      Object.values(getPolicyPageUrls(policy)).map((href) => [
        join(repositoryRoot, "dist", "index.html"),
        href,
      ]),
    ),
  ];
  const brokenLinks = links.filter(([sourcePage, href]) => {
    const [fileName, anchor] = href.split("#");
    const path = fileName ? join(dirname(sourcePage), fileName) : sourcePage;
    return htmlByPath.has(path)
      ? anchor && !htmlByPath.get(path).includes(` id="${anchor}"`)
      : !existsSync(path);
  });
  assert.deepEqual(brokenLinks, []);
  assert.match(
    htmlByPath.get(join(manualDirectory, "finite-kl-ucb.html")),
    /\.id = &#34;kl-ucb&#34;/,
  );
});

test("a search ranks name matches before summary matches, ignoring case and punctuation", () => {
  assert.equal(catalogue.policies[0].source, "Thompson (1933)");
  assert.match(catalogue.document.find(({ key }) => key === "seed").help, /^The same seed/);
  const finitePolicies = catalogue.policies.filter(({ family }) => family === "finite");
  const findTopMatch = (query) =>
    searchItems(finitePolicies, query, ({ title, kind, summary, source }) => [
      title,
      kind,
      summary + source,
    ])[0]?.kind;
  assert.deepEqual(
    ["ucb", "KL UCB+", "klucb", "epsilon greedy", "greedy", "zzz"].map(findTopMatch),
    ["ucb", "kl-ucb-plus", "kl-ucb", "epsilon-greedy", "greedy", undefined],
  );
});

test("RiverSwim's diagram has the transition probabilities of Osband, Russo and Van Roy", () => {
  const { transitions, rewards } = engine.check({
    environment: { kind: "riverswim" },
    policies: [{ kind: "psrl" }],
  }).properties;
  const getTransitions = (state, action) =>
    transitions
      .filter((transition) => transition[0] === state && transition[1] === action)
      .map((transition) => transition.slice(2))
      .sort();
  assert.deepEqual(
    [getTransitions(2, 0), getTransitions(2, 1)],
    [
      [[1, 1]],
      [
        [1, 0.05],
        [2, 0.6],
        [3, 0.35],
      ],
    ],
  );
  assert.deepEqual(
    [rewards[0], rewards[5]],
    [
      [0.005, 0],
      [0, 1],
    ],
  );
});

const markupFragments = [
  "<script>",
  "</script>",
  "<img src=x onerror=y>",
  "<a href='",
  '"',
  "'",
  ">",
  "\n",
  "\n\n",
  "`",
  "```",
  "$",
  "$$",
  "[[",
  "]]",
  "|",
  "![x](//a.b/c)",
  "[x](data:text/html,y)",
  "[x]( JaVa&#115;cript:y)",
  '<https://a.b/"x>',
  "$\\href{javascript:y}{x}$",
  "$\\includegraphics{//a.b}$",
  "$\\style{background:url(//a.b)}{x}$",
  "<!--",
  "-->",
  "- [ ] ",
  "&lt;",
  "\\",
];
const allowedTagPattern =
  /^(p|h[2-6]|ul|ol|li|a|img|em|strong|del|code|pre|blockquote|br|hr|table|thead|tbody|tr|th|td|span|button|m[a-z]+)$/;

testProperties([
  [
    "for any source text, a lesson contains only allowed markup and loads no external resource",
    fc.property(
      createSpliceArbitrary(fc.constantFrom(...markupFragments)),
      createSpliceArbitrary(fc.constantFrom(...markupFragments)),
      (firstEdits, secondEdits) => {
        const { blocks } = readLesson(
          "x",
          applySplices(applySplices(week1, firstEdits), secondEdits),
          {
            ...lessonContext,
            validate: undefined,
          },
        );
        const html = blocks.map((block) => block.caption ?? block).join("");
        for (const [, tag, attributes] of html.matchAll(/<\/?([^\s>]*)([^>]*)>/g)) {
          assert.match(tag, allowedTagPattern);
          assert.match(attributes, /^( [\w-]+="[^"]*")*$/);
          for (const [, key, value] of attributes.matchAll(/ ([\w-]+)="([^"]*)"/g)) {
            assert.doesNotMatch(key, /^on/);
            if (key === "src") assert.match(value, /^data:image\//);
            if (key === "style") assert.doesNotMatch(value, /url/);
            const href = value.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
            if (key === "href")
              assert.match(new URL(href, "https://localhost/").protocol, /^(https?|mailto):$/);
          }
        }
      },
    ),
    400,
  ],
  [
    "an MDP stays valid as states and actions are added and removed",
    fc.property(
      fc.array(fc.nat(3), { maxLength: 8 }),
      fc.array(fc.integer({ min: 1, max: 99 }), { minLength: 2, maxLength: 2 }),
      (editCodes, weights) => {
        let tables = {
          kind: "mdp",
          start: 1,
          names: ["a", "b"],
          rewards: [[0.1], [1]],
          transitions: [normaliseRow(weights), [0.3, 0.7]],
        };
        for (const editCode of editCodes) {
          const [stateCount, actionCount] = [tables.rewards.length, tables.rewards[0].length];
          if (editCode === 0) tables = withState(tables);
          else if (editCode === 1 && stateCount > 1) tables = withoutState(tables);
          else tables = withActions(tables, Math.max(1, actionCount + (editCode === 2 ? 1 : -1)));
          assert.ok(hasTables(tables));
          engine.check({ environment: tables, policies: [{ kind: "psrl" }] });
        }
      },
    ),
    40,
  ],
]);
