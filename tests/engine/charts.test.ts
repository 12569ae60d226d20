// Renders every chart type without a DOM. The expected pixel coordinates are computed by hand for a
// 10 px font.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { render } from "preact-render-to-string";
import { drawGraph } from "../../web/charts/diagrams/graph.ts";
import {
  drawStartValues,
  drawTransitionEstimates,
} from "../../web/charts/diagrams/mdp-posteriors.ts";
import { computeEdgeRoutes, drawNetwork } from "../../web/charts/diagrams/network.ts";
import { drawPerturbation } from "../../web/charts/diagrams/perturbation.ts";
import { drawPlane } from "../../web/charts/diagrams/plane.ts";
import { drawSimplex } from "../../web/charts/diagrams/simplex.ts";
import { drawStateGrids, drawStates } from "../../web/charts/diagrams/state-grids.ts";
import { drawHistory, drawPhasePlane } from "../../web/charts/diagrams/state-path.ts";
import { drawBeliefs } from "../../web/charts/plots/beliefs.ts";
import { drawCurves } from "../../web/charts/plots/curves.ts";
import { drawFinals } from "../../web/charts/plots/finals.ts";
import { drawHeatMap } from "../../web/charts/plots/heat-map.ts";
import { drawProgressBars } from "../../web/charts/plots/progress-bars.ts";
import { drawStructure } from "../../web/families/structured/structure-diagram.ts";
import { testProperties } from "./properties.ts";

const createViewport = (width, height = 0) => ({ width, height, em: 10 });

/** Returns each start tag with the text that follows it. Numbers are rounded to two decimals. */
function extractTags({ svg }) {
  const roundedMarkup = render(svg).replace(
    /-?\d+\.\d+(e-\d+)?/g,
    (numberText) => +Number(numberText).toFixed(2),
  );
  return roundedMarkup.match(/<\w[^<]*/g);
}

/**
 * Asserts that, for each entry of `expected`, one element contains all of the entry's substrings.
 */
function assertDraws(drawing, ...expected) {
  const tags = extractTags(drawing);
  for (const substrings of expected) {
    const containsAll = (tag) => [substrings].flat().every((substring) => tag.includes(substring));
    assert.ok(tags.some(containsAll), `${substrings} is not in\n${tags.join("\n")}`);
  }
}

const createCurves = (x, series, overrides = {}) => ({
  x,
  xLabel: "Round",
  series: [{ index: 0, label: "A", halfWidth: [], ...series }],
  bounds: [],
  logX: false,
  logY: false,
  ...overrides,
});

test("a curve, its band, traces and bound lie on the axes", () => {
  // The frame is x 23 to 423 for rounds 0 to 100, and y 210 to 10 for values 0 to 10.
  const series = { y: [0, 4, 8], halfWidth: [0, 1, 2], traces: [Float32Array.of(0, 1, 5)] };
  const bounds = [{ label: "Bound", y: [0, 10, 10] }];
  const drawing = drawCurves(
    createCurves([0, 25, 100], series, { bounds }),
    createViewport(438, 242),
  );
  assertDraws(
    drawing,
    'd="M23,210L123,130L423,50"',
    'd="M23,210L123,150L423,90L423,10L123,110L23,210Z"',
    'd="M23 210L123 190L423 110"',
    ['d="M23,210L123,10L423,10"', "stroke-dasharray"],
    '<svg x="23" y="10" width="400" height="200"',
    ['x="423" y="217"', ">100"],
    ['x="16" y="10"', ">10"],
  );
  assert.deepEqual([drawing.x.invert(223), drawing.y.invert(110)], [50, 5]);
});

test("a log axis spaces decades evenly, and a curve breaks at zero but continues across NaN", () => {
  const data = createCurves([1, 10, 100, 1000, 10_000], { y: [1, 0, 2, Number.NaN, 2] });
  const drawing = drawCurves({ ...data, logX: true, logY: true }, createViewport(444.5, 242));
  const lineTag = extractTags(drawing).find((tag) => tag.includes('data-part="line"'));
  assert.match(lineTag, /d="M29.5,[\d.]+ZM229.5,([\d.]+)L429.5,\1"/);
});

test("a box spans its quartiles, and a histogram's bars are in proportion", () => {
  const box = { low: 1, lowerQuartile: 2, median: 3, upperQuartile: 5, high: 7 };
  const markedRuns = [{ run: 0, value: 9 }];
  const row = {
    index: 0,
    label: "A",
    mean: 4,
    box,
    fractions: Float64Array.of(0.8, 0.2),
    markedRuns: markedRuns,
  };
  const finals = { rows: [row], start: 0, binWidth: 5, binCount: 2, xLabel: "Regret" };
  // The frame is x 20 to 120, and y 8 to 108.
  assertDraws(
    drawFinals({ ...finals, isHistogram: false }, createViewport(135, 140)),
    '<rect x="40" y="55" width="30" height="26"',
    'x1="30" x2="90" y1="68"',
    'x1="50" x2="50"',
    "translate(60,68)",
    'cx="110" cy="68"',
  );
  assertDraws(
    drawFinals({ ...finals, isHistogram: true }, createViewport(135, 140)),
    '<rect x="20" y="24" width="49.4" height="70"',
    '<rect x="70" y="76.5" width="49.4" height="17.5"',
  );
});

test("a heat map fills rows upwards, and marks the cells that have no value", () => {
  const axis = { label: "Mean", values: [0, 1] };
  const heatMap = {
    x: axis,
    y: axis,
    values: [-2, Number.NaN, Number.NaN, 2],
    isPending: [false, true, false, false],
    isInsignificant: [false, false, false, true],
    isDiverging: true,
  };
  // The frame is x 39 to 239, and y 6 to 206.
  assertDraws(
    drawHeatMap(heatMap, createViewport(282, 238)),
    ['d="M39 106H139V206H39z', 'fill="var(--series-0)" fill-opacity="1"'],
    ['d="M139 6H239V106H139z', 'fill="var(--series-1)" fill-opacity="1"'],
    ['d="M139 206L239 106', "outstanding"],
    ['d="M69 76L109 36M69 36L109 76"', "invalid"],
    'd="M189 56h',
  );
});

test("beliefs show an interval, a density, a score and the true mean", () => {
  const row = { name: "A", pulls: 3, chanceBest: 0.5, isPlayed: false };
  const density = [0, 0.5, 1].map((mean) => [mean, 1 + 2 * mean * (1 - mean) * 2]);
  const rows = [
    { ...row, shape: { kind: "interval", low: 0.2, estimate: 0.5, high: 0.8 }, score: 0.8 },
    { ...row, shape: { kind: "beta", density }, trueMean: 0.3 },
  ];
  // The frame is x 7 to 107, with rows of 70 from y 19.
  assertDraws(
    drawBeliefs({ rows, bounded: true, colour: "red" }, createViewport(212)),
    'x1="27" x2="87" y1="65.2"',
    'cx="57" cy="65.2"',
    "translate(87,65.2)",
    'd="M7,128.25L57,104.5L107,128.25"',
    ['x1="37" x2="37"', "--truth"],
    'x1="166" x2="186"',
  );
});

test("progress bars, probability intervals and perturbed scores end at their values", () => {
  const progress = { name: "A", value: 1, target: 3, scale: 4, text: "1 of 3", isMarked: true };
  assertDraws(
    drawProgressBars([progress], "red", createViewport(245)),
    ['x1="60" x2="85"', '"red"'],
    'x1="135" x2="135"',
  );
  const probabilityRow = { name: "A", mean: 0.5, low: 0.25, high: 0.75, truth: 0.6 };
  assertDraws(
    drawTransitionEstimates([probabilityRow], "red", createViewport(196)),
    'x1="111" x2="161"',
    'cx="136"',
    "translate(146,",
  );
  // The axis runs from -2 to 4, over x 60 to 120.
  const score = { name: "A", start: 0, end: 3, isPlayed: true };
  assertDraws(
    drawPerturbation([score], "red", createViewport(130)),
    'x1="80" x2="110"',
    "translate(110,17)",
  );
});

test("start values fall in their bins", () => {
  // Forty bins of 10 px from x 10, and y 51 to 3.
  assertDraws(
    drawStartValues({ draws: [1.05, 1.06, 3.95], planned: 2 }, "red", createViewport(420)),
    '<rect x="110" y="3" width="9" height="48"',
    '<rect x="400" y="27" width="9" height="24"',
    "translate(210,51)",
  );
});

test("the plane has equal scales, and clamps an out-of-range point to its edge", () => {
  const plane = {
    axisLimit: 2,
    axisNames: ["One", "Two"],
    actions: [{ point: [1, 1], name: "A" }],
    outline: [],
    played: [1, 1],
    estimate: [0, 0],
    ellipse: [1, 0, 0.25],
    guess: [8, -4],
    colour: "red",
  };
  // The frame is x 28 to 228, and y 18 to 218.
  assertDraws(
    drawPlane(plane, createViewport(233)),
    'cx="178" cy="68"',
    ['d="M178,118L', "L128,93L", "L78,118L"],
    "translate(228,168)",
  );
  const path = [
    [0, 2],
    [0, -1],
  ];
  assertDraws(
    drawPhasePlane(path, "red", createViewport(233)),
    'd="M128,118L228,168"',
    'cx="228" cy="168"',
  );
  assertDraws(drawHistory(path, 5, createViewport(143)), 'd="M37,54L123,10"', 'd="M37,54L123,76"');
});

test("equal probabilities lie at the centroid of the simplex", () => {
  const simplex = {
    corners: [],
    contours: [],
    policyPath: [[1 / 3, 1 / 3, 1 / 3]],
    counterpartPath: [[0, 1, 0]],
  };
  // The side is 200, so the height is 173.21, below y 20.
  assertDraws(
    drawSimplex(simplex, createViewport(220)),
    'cx="110" cy="135.47"',
    'cx="10" cy="193.21"',
  );
});

test("a Lipschitz cone opens from the best arm", () => {
  const diagram = {
    structure: { kind: "lipschitz", L: 1 },
    means: [0, 2],
    domain: [0, 4],
    alternative: [3, 2],
    allocation: [1, 2],
  };
  // The arms are at x 73 and 173, and y 118 to 8 is 0 to 4.
  assertDraws(
    drawStructure(diagram, createViewport(225)),
    ['d="M73,90.5L', "L173,63L", "L73,35.5Z"],
    ['cx="73" cy="35.5"', "--truth"],
    '<rect x="43" y="161" width="60" height="13.5"',
  );
});

test("graphs draw edges between their nodes", () => {
  const panels = [{ title: "Mean", values: [0, 1], colour: "red" }];
  assertDraws(
    drawGraph({ edges: [[0, 1]], columns: 2, played: 1, panels }, createViewport(400)),
    'd="M15,45L45,45"',
    ['cx="45" cy="45"', 'fill="red" fill-opacity="1"'],
    ['cx="45" cy="45"', "--ink"],
  );
  const nodes = [0, 1].map((x) => ({ x, y: 0.5, documentIndex: x }));
  const [route] = computeEdgeRoutes({ nodes, edges: [{ tail: 0, head: 1 }] });
  const edges = [{ route, weight: 1, label: "0.5", isPlayed: true }];
  const network = drawNetwork({ nodes, edges, colour: "red" }, createViewport(200));
  assertDraws(network, ['d="M12,90C', ',188,90"'], 'cx="188" cy="90"', ['x="100" y="90"', ">0.5"]);
  assert.deepEqual(network.labelPositions, [[100, 90]]);
});

test("an MDP's state grids and state chain highlight the visited path", () => {
  const cell = { text: "7", fill: "red", opacity: 0.5 };
  const cells = [
    [cell, undefined],
    [cell, cell],
  ];
  const stateGrids = drawStateGrids(
    [{ title: "Policy", cells, path: [0, 1] }],
    "State",
    createViewport(126),
  );
  assertDraws(stateGrids, '<rect x="76" y="52" width="50" height="19" rx', [
    'x="101" y="61.5"',
    ">7",
  ]);
  assert.equal(extractTags(stateGrids).filter((tag) => tag.includes('"red"')).length, 3);
  assertDraws(drawStates([cell, cell], [1], true, createViewport(200)), 'x1="50" x2="150"', [
    'cx="150"',
    "--ink",
  ]);
});

test("a name is escaped, and a long one is truncated with its full text in a tooltip", () => {
  const renderName = (name) =>
    render(
      drawProgressBars([{ name, value: 0, scale: 1, text: "" }], "red", createViewport(300)).svg,
    );
  assert.match(renderName("<b>\u0001&"), />&lt;b> &amp;<\/text>/);
  assert.match(renderName("日本語の長い名前"), />日本語の…<title>日本語の長い名前<\/title>/);
});

const valueArbitrary = fc.oneof(
  fc.double({ min: -1e100, max: 1e100 }),
  fc.constantFrom(0, Number.NaN, Number.POSITIVE_INFINITY),
);
const valuesArbitrary = fc.array(valueArbitrary, { minLength: 4, maxLength: 4 });

testProperties([
  [
    "no value puts NaN or Infinity into a curve's drawing",
    fc.property(valuesArbitrary, valuesArbitrary, fc.boolean(), (y, secondValues, logY) => {
      const series = {
        y,
        halfWidth: secondValues.map(Math.abs),
        traces: [Float32Array.from(secondValues)],
      };
      const data = createCurves([1, 2, 3, 4], series, {
        logY,
        bounds: [{ label: "B", y: secondValues }],
      });
      assert.doesNotMatch(
        render(drawCurves(data, createViewport(400, 300)).svg),
        /NaN|Infinity|undefined/,
      );
    }),
    300,
  ],
]);

test("a wide band stretches the axis only with fitsBands", () => {
  const getRange = (fitsBands) => {
    const data = createCurves([1, 100], { y: [0, 10], halfWidth: [0, 30] }, { fitsBands });
    const { y, yRange } = drawCurves(data, createViewport(400, 300));
    return yRange.map((pixel) => Math.round(y.invert(pixel)));
  };
  assert.deepEqual(getRange(true), [40, -20]);
  assert.deepEqual(getRange(false), [13, 0]);
});

test("on a slide, beliefs fit the height, and a flat posterior is drawn below its name", () => {
  const shape = {
    kind: "beta",
    alpha: 1,
    beta: 1,
    density: [
      [0, 1],
      [1, 1],
    ],
  };
  const drawArms = (armCount, maxHeight) => {
    const rows = Array(armCount).fill({ name: "Arm", shape, pulls: 0, chanceBest: 0 });
    return drawBeliefs(
      { rows, bounded: true, colour: "red" },
      { ...createViewport(400), maxHeight },
    );
  };
  assert.equal(drawArms(20, 300).height, 300);
  const markup = render(drawArms(1).svg);
  const nameCentre = Number(/<text[^>]* y="([\d.]+)"[^>]*>Arm/.exec(markup)[1]);
  const curveTop = Number(/<path d="M[\d.]+,([\d.]+)L/.exec(markup)[1]);
  assert.ok(curveTop > nameCentre + 6, `the curve is at ${curveTop}, the name at ${nameCentre}`);
});
