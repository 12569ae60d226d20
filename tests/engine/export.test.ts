// Tests exported figures by reading PDFs with poppler and parsing the TeX source.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { writers } from "../../web/charts/export/formats.ts";
import { layOutFigure } from "../../web/charts/export/layout.ts";
import { palettes, parseSize, presets, SizeError } from "../../web/charts/export/page-setup.ts";
import { escapeTex } from "../../web/charts/export/tex-text.ts";
import { createCurvesFigure } from "../../web/charts/figure/figure.ts";
import { defaultView } from "../../web/engine/link/view.ts";
import { createViewFigure } from "../../web/panels/compare/figure.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { testProperties } from "./properties.ts";
import { assertNear, engine, runCli } from "./support.ts";

const tempDirectory = createTempDirectory();
const getPath = (fileName) => join(tempDirectory, fileName);
const runPoppler = (tool, ...args) =>
  execFileSync(tool, args, { encoding: "latin1", maxBuffer: 1e8 });
const extractPdfText = (pdfPath) =>
  Buffer.from(runPoppler("pdftotext", pdfPath, "-"), "latin1").toString();
const columnFormat = { ...presets.column, palette: "light" };

const label = "ε_Ж ≤ 10% & <é>";
const experiment = {
  title: "Two arms",
  environment: { kind: "bernoulli", means: [0.5, 0.7] },
  policies: [{ kind: "uniform", label }, { kind: "thompson" }],
  horizon: 100,
  runs: 40,
};
writeFileSync(getPath("e.json"), JSON.stringify({ ...experiment, view: { lowerBound: false } }));
const results = await engine.runComparison(engine.check(experiment), { measures: "all" });
const createChart = (view, runResults = results) =>
  createViewFigure(runResults, { ...defaultView, ...view }, engine.runDistribution);

async function savePdf(figure, pageFormat) {
  writeFileSync(
    getPath("f.pdf"),
    Buffer.from(await (await writers.pdf(figure, pageFormat)).arrayBuffer()),
  );
  return getPath("f.pdf");
}

test("plot writes a vector PDF of the requested size, with its text in embedded fonts", async () => {
  const args = ["--size", "3.5x2.5in", "--type", "7", "--heading", "on"];
  assert.equal(runCli(["plot", getPath("e.json"), "--out", getPath("a.pdf"), ...args]).status, 0);
  assert.match(runPoppler("pdfinfo", getPath("a.pdf")), /Pages: +1\n.*Page size: +252 x 180 pts/s);
  const fonts = runPoppler("pdffonts", getPath("a.pdf")).trim().split("\n").slice(2);
  assert.equal(fonts.length, 2);
  for (const font of fonts) assert.match(font, /^Inter-\w+ +CID TrueType +Identity-H +yes/);
  assert.equal(runPoppler("pdfimages", "-list", getPath("a.pdf")).trim().split("\n").length, 2);
  const text = extractPdfText(getPath("a.pdf"));
  for (const expectedText of ["Two arms", label, "Round", "Regret", "over 40 runs"])
    assert.ok(text.includes(expectedText), expectedText);
  assert.doesNotMatch(text, /bound/, "the file's own view");
  const fontSizes = runPoppler(
    "pdftohtml",
    "-xml",
    "-stdout",
    "-zoom",
    "1",
    getPath("a.pdf"),
  ).match(/(?<=fontspec.*size=")\d+/g);
  assert.deepEqual([...new Set(fontSizes)].sort(), ["7", "9"]);

  // The page's export code must produce the same bytes.
  const pageFormat = { width: 252, height: 180, typeSize: 7, hasHeading: true, palette: "light" };
  const pagePdfPath = await savePdf(createChart({ lowerBound: false }), pageFormat);
  assert.deepEqual(readFileSync(pagePdfPath), readFileSync(getPath("a.pdf")));
});

test("a straight line in the PDF is at the position that its axes indicate", async () => {
  const x = Array.from({ length: 11 }, (_, step) => 10 * step);
  const series = [{ index: 0, label: "A", y: x.map((value) => 0.6 * value), halfWidth: [] }];
  const curves = { x, xLabel: "X", yLabel: "Y", series, bounds: [], logX: false, logY: false };
  const pdfPath = await savePdf(
    { ...createCurvesFigure(curves, ""), title: "", notes: [] },
    columnFormat,
  );
  const words = [
    ...runPoppler("pdftotext", "-bbox", pdfPath, "-").matchAll(
      /xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</g,
    ),
  ];
  const findWordCentres = (text) =>
    words
      .filter((word) => word[5] === text)
      .map(([, a, b, c, d]) => [(+a + +c) / 2, (+b + +d) / 2]);
  const zoom = 4;
  const [, width, pixels] = /^P5\n(\d+) \d+\n255\n(.*)/s.exec(
    runPoppler("pdftoppm", "-gray", "-r", `${72 * zoom}`, pdfPath),
  );
  // The line passes through (100, 60), and so a third of the way there through y = 20.
  const originX = findWordCentres("0").sort((a, b) => b[1] - a[1])[0][0];
  const pixelColumn = Math.round(zoom * (originX + (findWordCentres("100")[0][0] - originX) * 0.5));
  const tickPositions = ["20", "40"].map(
    (tick) => findWordCentres(tick).sort((a, b) => a[0] - b[0])[0][1],
  );
  const darkRows = [];
  for (let pixelRow = zoom * tickPositions[1]; pixelRow < zoom * tickPositions[0]; pixelRow++)
    if (pixels.charCodeAt(Math.round(pixelRow) * width + pixelColumn) < 140)
      darkRows.push(pixelRow / zoom);
  // At x = 50 the line has y = 30, half-way between the ticks 20 and 40.
  assertNear((darkRows[0] + darkRows.at(-1)) / 2, (tickPositions[0] + tickPositions[1]) / 2, 1);
});

test("the pgfplots source contains the data: uniform play loses half the gap in each round", async () => {
  const tex = await (await writers.tex(createChart({}), columnFormat)).text();
  const [, rowsText] = /\\addplot\[draw=rl-series-0.*?\nx y\\\\\n(.*?)\n\};/s.exec(tex);
  const points = rowsText.split("\n").map((row) => row.slice(0, -2).split(" ").map(Number));
  assert.deepEqual(
    points.map(([round]) => round),
    results.checked.rounds,
  );
  // A run's regret is 0.2 Binomial(100, 1/2), whose deviation is 1.
  assertNear(points.at(-1)[1], 10, 4 / Math.sqrt(40));
  assertNear(points.at(-1)[1], results.policies[0].outcome.measures.regret.mean.at(-1), 1e-5);
});

test("in the print palette, adjacent series differ in grey level, and all differ in dash pattern", async () => {
  const toGreyLevel = (hex) =>
    [0.299, 0.587, 0.114].reduce(
      (sum, weight, channelIndex) =>
        sum + weight * Number.parseInt(hex.substr(1 + 2 * channelIndex, 2), 16),
      0,
    );
  const greyLevels = Array.from({ length: 8 }, (_, seriesIndex) =>
    toGreyLevel(palettes.print.colours[`series-${seriesIndex}`]),
  );
  for (const [seriesIndex, greyLevel] of greyLevels.entries()) {
    assert.ok(greyLevel < 175, `series ${seriesIndex} is too pale`);
    if (seriesIndex > 0)
      assert.ok(Math.abs(greyLevel - greyLevels[seriesIndex - 1]) > 25, `series ${seriesIndex}`);
  }
  const series = greyLevels.map((_, index) => ({ index, label: "", y: [0, index], halfWidth: [] }));
  const figure = createCurvesFigure({ x: [0, 1], xLabel: "", series, bounds: [] }, "");
  const svg = await (
    await writers.svg({ ...figure, title: "", notes: [] }, { ...columnFormat, palette: "print" })
  ).text();
  const dashPatterns = svg
    .match(/<path[^>]*"line"[^>]*>/g)
    .map((line) => /dasharray="(.*?)"/.exec(line)?.[1]);
  assert.equal(new Set(dashPatterns).size, 8);
});

test("an invalid size or option is named in the error, and no file is overwritten", async () => {
  writeFileSync(getPath("mine.pdf"), "Mine");
  for (const [args, expectedMessage] of [
    [["--size", "8.5x6"], /--size must be like 8.5x6cm/],
    [["--size", "0x6cm"], /width must be from 2 cm/],
    [["--size", "8.5x2cm"], /needs a height of at least \d/],
    [["--type", "30"], /With 30 pt type, the width must be at least 17 cm/],
    [["--view", "chart=pie"], /--view has "chart=pie"/],
  ]) {
    const { status, stderr } = runCli([
      "plot",
      getPath("e.json"),
      "--out",
      getPath("mine.pdf"),
      ...args,
    ]);
    assert.equal(status, 2, stderr);
    assert.match(stderr, expectedMessage);
  }
  assert.equal(readFileSync(getPath("mine.pdf"), "utf8"), "Mine");
  assert.match(
    runCli(["plot", getPath("e.json"), "--out", getPath("a.png")]).stderr,
    /must end in .svg, .pdf, .tex or .csv/,
  );
  assert.ok(!existsSync(getPath("a.png")));
  await assert.rejects(writers.pdf({ ...createChart({}), warning: "漢" }, columnFormat), /no "漢"/);
  assertNear(parseSize(" 8,5 CM × 60mm").width, (8.5 * 72) / 2.54, 1e-9);
});

test("a report reopens as its experiment, and view settings do not change the report", () => {
  const reportJson = runCli(["run", getPath("e.json"), "--format", "json"]).stdout;
  assert.equal(runCli(["run", "-", "--format", "json"], reportJson).stdout, reportJson);
  assert.equal(
    runCli(["run", "-", "--format", "json"], JSON.stringify(experiment)).stdout,
    reportJson,
  );
});

const histogram = createChart({ chart: "histogram" });
testProperties([
  [
    "a figure fits its page, or the error gives a height at which it fits",
    fc.property(
      fc.integer({ min: 130, max: 900 }),
      fc.integer({ min: 60, max: 600 }),
      fc.integer({ min: 4, max: 8 }),
      fc.boolean(),
      (width, height, typeSize, hasHeading) => {
        const pageFormat = { width, height, typeSize, hasHeading, palette: "light" };
        try {
          const layout = layOutFigure(histogram, pageFormat);
          assert.ok(layout.height === height && layout.drawing.height * layout.scale < height);
        } catch (error) {
          assert.ok(error instanceof SizeError && error.minHeight > height);
          layOutFigure(histogram, { ...pageFormat, height: error.minHeight });
        }
      },
    ),
    60,
  ],
  [
    "TeX special characters in any text are escaped",
    fc.property(fc.stringOf(fc.constantFrom(..."\\{}$%#&_^~\n\r abε<")), (text) => {
      const unescapedText = escapeTex(text).replace(
        /\{(\\[#$%&_{}]|\\text\w+\{\}|\$(\\[a-z]+|<)\$)\}/g,
        "",
      );
      assert.match(unescapedText, /^[ ab]*$/);
    }),
    200,
  ],
]);
