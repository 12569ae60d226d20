// Every kind of chart in every format that needs no browser. SVG is the reference for the text, and
// PDF for the pixels. pdfLaTeX compiles the pgfplots source, and poppler reads both kinds of PDF.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Papa from "papaparse";
import { writers } from "../../web/charts/export/formats.ts";
import { fitPageHeight, layOutFigure } from "../../web/charts/export/layout.ts";
import { presets } from "../../web/charts/export/page-setup.ts";
import { escapeTex } from "../../web/charts/export/tex-text.ts";
import { catalogue } from "../../web/engine/catalogue/lookup.ts";
import { defaultView } from "../../web/engine/link/view.ts";
import { toCsv } from "../../web/engine/report/csv.ts";
import { buildReport } from "../../web/engine/report/report.ts";
import { createViewFigure } from "../../web/panels/compare/figure.ts";
import { chartCases } from "../chart-cases.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { assertNear, engine } from "./support.ts";

const tempDirectory = createTempDirectory();
const runTool = (tool, ...args) => execFileSync(tool, args, { cwd: tempDirectory, maxBuffer: 1e8 });
const parseCsv = (text) =>
  Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

async function runCase({ experiment, view }) {
  const validatedExperiment = engine.check(experiment);
  const results = await engine.runComparison(validatedExperiment, {
    measures: "all",
    reference: view.reference,
  });
  return {
    results,
    picture: createViewFigure(results, { ...defaultView, ...view }, engine.runDistribution),
  };
}

/** Returns the heat map case with its last two cells marked as not yet run. */
function makePartialCase({ results }) {
  const policies = results.policies.map(({ outcome, ...policy }) => {
    const regret = { ...outcome.measures.regret, mean: outcome.measures.regret.mean.slice() };
    regret.mean.fill(Number.NaN, -2);
    return { ...policy, outcome: { ...outcome, measures: { regret } } };
  });
  return {
    picture: createViewFigure({ ...results, policies }, defaultView, engine.runDistribution),
  };
}

const cases = {};
for (const [name, chartCase] of Object.entries(chartCases)) cases[name] = await runCase(chartCase);
cases["partial heat map"] = makePartialCase(cases["heat map"]);

/** Compiles each of `sources` on a page of its own size, into NAME.pdf. Returns TeX's log. */
function compileTex(fileStem, sources) {
  const pages = sources.map((source, index) => {
    writeFileSync(join(tempDirectory, `${fileStem}-${index}.tex`), source);
    return String.raw`\setbox0\hbox{\input{${fileStem}-${index}}\unskip}
      \pdfpagewidth\wd0 \pdfpageheight\dimexpr\ht0+\dp0\relax \shipout\box0`;
  });
  writeFileSync(
    join(tempDirectory, `${fileStem}.tex`),
    String.raw`\RequirePackage{fix-cm} \documentclass{article}
      \usepackage{pgfplots} \pgfplotsset{compat=1.16} \hoffset-1in \voffset-1in
      \begin{document} ${pages.join("\n")} \end{document}`,
  );
  const { status, stdout, error } = spawnSync("pdflatex", ["-halt-on-error", fileStem], {
    cwd: tempDirectory,
    encoding: "utf8",
    input: "",
    env: { ...process.env, TEXMFVAR: tempDirectory },
  });
  assert.equal(status, 0, error?.message ?? stdout.slice(-2000));
  return stdout;
}

const selectPage = (pageNumber) => ["-f", `${pageNumber}`, "-l", `${pageNumber}`];

function readWords(pdfPath, pageNumber) {
  const xml = runTool("pdftotext", ...selectPage(pageNumber), "-bbox", pdfPath, "-").toString();
  const pattern = /xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</g;
  const [width, height] = /<page width="(.*?)" height="(.*?)"/.exec(xml).slice(1).map(Number);
  const words = [...xml.matchAll(pattern)].map(([, left, top, right, bottom, text]) => ({
    text,
    box: [left, top, right, bottom].map(Number),
  }));
  return { width, height, words };
}

/** Only ASCII letters and digits, since TeX sets other characters from its mathematical fonts. */
const normaliseText = (text) =>
  text
    .replace(/&#?\w+;/g, "")
    .replace(/[^a-z\d.]/gi, "")
    .toLowerCase();

// The gap between two bars of a histogram is then two pixels wide.
const pixelsPerPoint = 5;

/** RGB pixels of a rectangle, given in points. */
function readPixels(pdfPath, pageNumber, [left, top, right, bottom]) {
  const cropArgs = Object.entries({ x: left, y: top, W: right - left, H: bottom - top }).flatMap(
    ([option, lengthPoints]) => [`-${option}`, `${Math.round(pixelsPerPoint * lengthPoints)}`],
  );
  const ppm = runTool(
    "pdftoppm",
    ...selectPage(pageNumber),
    "-r",
    `${72 * pixelsPerPoint}`,
    ...cropArgs,
    pdfPath,
  );
  const [header, width] = /^P6\n(\d+) \d+\n255\n/.exec(ppm.toString("latin1", 0, 30));
  return { width: Number(width), pixels: ppm.subarray(header.length) };
}

/**
 * Counts the pixels of `a`, outside `textBoxes`, whose colour is outside the range of the 3 × 3
 * pixels around them in `b`. That range allows for antialiasing.
 */
function countUnmatchedPixels({ width, pixels: a }, { pixels: b }, textBoxes) {
  const offsets = [0, -width, width].flatMap((dy) => [dy, dy - 1, dy + 1]);
  const tolerance = 12;
  const isInRange = (index) =>
    a[index] === b[index] ||
    (offsets.some((offset) => b[index + 3 * offset] <= a[index] + tolerance) &&
      offsets.some((offset) => b[index + 3 * offset] >= a[index] - tolerance));
  let unmatchedCount = 0;
  for (let index = 0; index < a.length; index += 3) {
    if (isInRange(index) && isInRange(index + 1) && isInRange(index + 2)) continue;
    const [x, y] = [(index / 3) % width, index / 3 / width].map(
      (coordinate) => coordinate / pixelsPerPoint,
    );
    const isInBox = (box) => x > box[0] - 2 && y > box[1] - 2 && x < box[2] + 2 && y < box[3] + 2;
    if (!textBoxes.some(isInBox)) unmatchedCount++;
  }
  return unmatchedCount;
}

const pageFormats = [
  { ...presets.column, palette: "light" },
  { ...presets.page, hasHeading: true, palette: "print" },
  { ...presets.slide, palette: "dark" },
];
const figures = Object.entries(cases).flatMap(([name, { picture }], index) =>
  [
    pageFormats[0],
    ...(/^(mean|histogram|worst case on one|heat map of)/.test(name)
      ? [pageFormats[1 + (index % 2)]]
      : []),
  ].map((pageFormat) => ({
    name: `${name}, in the ${pageFormat.palette} palette`,
    picture,
    paper: fitPageHeight(picture, pageFormat),
  })),
);
const readText = async (format, { picture, paper }) =>
  (await writers[format](picture, paper)).text();
const texLog = compileTex(
  "figures",
  await Promise.all(figures.map((figure) => readText("tex", figure))),
);

test("pdfLaTeX compiles every figure without a warning", () => {
  assert.doesNotMatch(texLog, /warning|Missing character/i);
});

for (const [index, figure] of figures.entries()) {
  test(`${figure.name}: PDF and pgfplots have the SVG's size and text, and the same pixels`, async () => {
    const { picture, paper } = figure;
    const svg = (await readText("svg", figure)).replace(/<style>.*/, "");
    assert.doesNotMatch(svg, /var\(|NaN|undefined|=""/);
    const texts = [...svg.matchAll(/<text[^>]*>([^<]*)/g)].map(([, text]) => normaliseText(text));
    for (const { name } of picture.keys)
      assert.ok(texts.join("").includes(normaliseText(name)), name);

    const pdf = await (await writers.pdf(picture, paper)).arrayBuffer();
    writeFileSync(join(tempDirectory, `${index}.pdf`), Buffer.from(pdf));
    const pages = [
      [`${index}.pdf`, 1],
      ["figures.pdf", index + 1],
    ];
    const textBoxes = pages.flatMap(([pdfPath, pageNumber]) => {
      const { width, height, words } = readWords(pdfPath, pageNumber);
      assertNear(width, paper.width, 0.1, `width of ${pdfPath}`);
      assertNear(height, paper.height, 0.1, `height of ${pdfPath}`);
      const pdfText = normaliseText(
        runTool("pdftotext", ...selectPage(pageNumber), "-raw", pdfPath, "-")
          .toString()
          .replace(/[²]/g, ""),
      );
      for (const text of texts)
        assert.ok(pdfText.includes(text), `${pdfPath} lacks "${text}": ${pdfText}`);
      for (const { text, box } of words)
        assert.ok(box[0] > -1 && box[2] < width + 1, `"${text}" leaves the page of ${pdfPath}`);
      return words.map(({ box }) => box);
    });

    const [expectedImage, actualImage] = pages.map((page) =>
      readPixels(...page, [0, 0, paper.width - 1, paper.height - 1]),
    );
    const unmatchedCount =
      countUnmatchedPixels(expectedImage, actualImage, textBoxes) +
      countUnmatchedPixels(actualImage, expectedImage, textBoxes);
    // 4 square points, a sixth of a marker.
    assert.ok(unmatchedCount < 100, `${unmatchedCount} pixels differ`);
  });
}

test("pdfLaTeX has every character of the catalogue's titles and labels", () => {
  const labelEntries = JSON.stringify(catalogue).match(/"(title|label)":".*?"/g);
  const characters = new Set([...labelEntries.join(""), ..."±×…−–²"]);
  assert.doesNotMatch(
    compileTex("names", [escapeTex([...characters].join(" "))]),
    /Missing character/,
  );
});

test("a heat map's tick labels are distinct, and its legend names the policy and empty cells", async () => {
  const renderTex = async (caseName) =>
    readText("tex", { picture: cases[caseName].picture, paper: pageFormats[0] });
  const tex = await renderTex("partial heat map");
  assert.ok(tex.includes("xticklabels={{16},{128},{1,024}}"));
  assert.ok(tex.includes("yticklabels={{0.2},{0.6995},{0.7}}"));
  for (const text of ["Regret of ε-greedy", "Not run", "Partial: 7 of 9 points"])
    assert.ok(tex.includes(`{${escapeTex(text)}};`), text);
  assert.doesNotMatch(tex, /No value/);
  assert.match(await renderTex("heat map with one row and an invalid cell"), /No value/);
});

function findNodes(nodes, isMatch) {
  return nodes.flatMap((node) =>
    typeof node === "string" ? [] : isMatch(node) ? node : findNodes(node.children, isMatch),
  );
}

for (const [name, { picture }] of Object.entries(cases)) {
  test(`${name}: the CSV has the values that are drawn`, async () => {
    const { nodes, drawing } = layOutFigure(picture, { ...presets.slide, palette: "light" });
    const rows = parseCsv(await readText("csv", { picture }));
    const { curves, finals, map } = picture.plotData;
    const findTag = (tag) =>
      findNodes(nodes, (node) => node.tag === tag).map((node) => node.attributes);
    if (curves) {
      const lines = findTag("path").filter((attributes) => attributes["data-part"] === "line");
      assert.equal(lines.length, curves.series.length);
      for (const [index, { d }] of lines.entries()) {
        const expectedPoints = rows
          .filter(({ series }) => series === curves.series[index].label)
          .map((row) => drawing.toPixels([row[curves.xLabel], row[curves.yLabel]]));
        for (const [, x, y] of d.matchAll(/[ML](.*?),([-\d.]+)/g))
          assert.ok(expectedPoints.some((point) => Math.hypot(point[0] - x, point[1] - y) < 0.01));
      }
      for (const { label } of curves.bounds) assert.ok(rows.some(({ series }) => series === label));
    } else if (finals?.isHistogram) {
      const bars = findTag("rect").slice(1);
      const bins = rows.filter(({ share }) => share > 0);
      assert.equal(bars.length, bins.length);
      for (const [index, bin] of bins.entries()) {
        const fractions = bins.map((otherBin) =>
          otherBin.policy === bin.policy ? otherBin.share : 0,
        );
        const tallestIndex = fractions.indexOf(Math.max(...fractions));
        assertNear(bars[index].x, drawing.x(bin[`${finals.xLabel}, from`]), 1e-6);
        assertNear(
          bars[index].height / bars[tallestIndex].height,
          bin.share / fractions[tallestIndex],
          1e-6,
        );
      }
    } else if (finals) {
      const boxes = findTag("rect").slice(1);
      assert.equal(boxes.length, rows.length);
      for (const [index, { x, width }] of boxes.entries()) {
        assertNear(x, drawing.x(rows[index]["25%"]), 1e-6);
        assertNear(x + width, drawing.x(rows[index]["75%"]), 1e-6);
      }
    } else {
      const { columns, rows: cells } = picture.getTable();
      const displayedCells = cells.flatMap(([y, ...texts]) =>
        texts.flatMap((text, index) => (/\d/.test(text) ? [[+columns[index + 1], +y, text]] : [])),
      );
      assert.equal(rows.length, displayedCells.length);
      for (const [index, [x, y, text]] of displayedCells.entries()) {
        const row = rows[index];
        assert.deepEqual([row[map.x.label], row[map.y.label]], [x, y]);
        assertNear(row[map.valueLabel], Number.parseFloat(text), (row.high - row.low) / 20);
        assert.equal(row.partial, picture.warning);
      }
    }
  });
}

test("both CSV files of a worst-case chart have its values, and where each is attained", async () => {
  for (const [name, axis] of [
    ["worst case on one axis", "x"],
    ["worst case on two axes", "y"],
  ]) {
    const { results, picture } = cases[name];
    const report = buildReport(results, engine.runDistribution);
    const plottedRows = parseCsv(await readText("csv", { picture }));
    const reportRows = parseCsv([...toCsv(report, axis)].join(""));
    for (const { label, worstCase } of report.policies) {
      const expectedRows = worstCase[axis].map(({ point, mean }) => [
        mean,
        report.sweep.points[point][axis],
      ]);
      const seriesLabel = axis === "x" ? `${label}, worst case` : label;
      assert.deepEqual(
        plottedRows
          .filter((row) => row.series === seriesLabel)
          .map((row) => [row[picture.plotData.curves.yLabel], row["Mean of arm 1"]]),
        expectedRows,
      );
      assert.deepEqual(
        reportRows
          .filter(({ policy, measure }) => policy === label && measure === "pseudoRegretWorstCase")
          .map((row) => [row.mean, row["environment.means[0]"]])
          .sort(),
        expectedRows.toSorted(),
      );
    }
  }
});

test("a worst-case chart on one axis marks the worst case, and its heading states the value", async () => {
  const { picture } = cases["worst case on one axis"];
  const [withoutHeading, withHeading] = [false, true].map((hasHeading) =>
    layOutFigure(picture, { ...presets.slide, palette: "light", hasHeading }),
  );
  const rings = findNodes(withoutHeading.nodes, ({ tag }) => tag === "circle");
  assert.deepEqual(
    rings.map(({ attributes: { cx, cy } }) => [cx, cy]),
    picture.plotData.curves.series.map(({ worstCase: { x, y } }) =>
      withoutHeading.drawing.toPixels([x, y]),
    ),
  );
  assert.match(JSON.stringify(withHeading.nodes), /The worst case over Mean of arm 1: ε-greedy \d/);
});
