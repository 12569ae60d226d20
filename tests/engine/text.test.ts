// Tests the parsing and formatting of numbers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { formatDocument } from "../../web/engine/experiment/document-file.ts";
import { createSeekScale } from "../../web/panels/watch/scrubbing.ts";
import {
  formatDuration,
  formatEstimate,
  formatNumber,
  formatPercent,
  formatTickLabel,
  getDigitsForRange,
} from "../../web/ui/format.ts";
import { formatNumberInput, parseList, parseNumber } from "../../web/ui/parse.ts";

test("a list parses to the same values with any separator", () => {
  for (const text of [
    "0.5, 0.25, 1",
    "0.5,0.25,1",
    "[.5 2.5e-1 1]",
    "0.5\r\n0.25\r\n\r\n1\r\n",
    "0,5;0,25;1",
    "0,5\t0,25\t1",
    "0,5, 0,25, 1",
  ]) {
    assert.deepEqual(parseList(text), [0.5, 0.25, 1], text);
  }
  assert.deepEqual(parseList("1,0,1"), [1, 0, 1]);
  assert.deepEqual(parseList("10, −1"), [10, -1]);
});

test("ambiguous or non-numeric input stays text", () => {
  assert.deepEqual(parseList("10,1"), ["10,1"]);
  assert.deepEqual(parseList("mean 0.5"), ["mean", 0.5]);
  for (const text of ["1,500", "0x10", "Infinity", "1e999", ""])
    assert.equal(parseNumber(text), text);
  assert.equal(parseNumber("1,500", true), 1500);
  assert.equal(parseNumber("0,125"), 0.125);
  for (const text of ["2.5M", "2500 k", "2.5e6"]) assert.equal(parseNumber(text, true), 2_500_000);
  assert.deepEqual([parseNumber("10^9", true), parseNumber("10^-3")], [1e9, 0.001]);
  for (const text of ["1,500k", "1e3k", "k", "10^", "5m"])
    assert.equal(parseNumber(text, true), text);
  assert.deepEqual([1e9, 2.5e7, 1_000_001, 1e5].map(formatNumberInput), [
    "1e9",
    "2.5e7",
    "1000001",
    "100000",
  ]);
});

test("numbers are formatted with their significant digits only", () => {
  assert.deepEqual(formatEstimate(12.3456, 0.234), ["12.35", "0.23"]);
  assert.deepEqual(formatEstimate(12345.6, 78.9), ["12,346", "79"]);
  assert.deepEqual(formatEstimate(14957, 8.2e-11), ["14,957", "0"]);
  assert.deepEqual(
    [formatNumber(999.7), formatNumber(-1234.5), formatNumber(2e-7)],
    ["1,000", "-1,234", "2.00e-7"],
  );
  assert.deepEqual(
    [formatPercent(1e-9), formatPercent(0.793), formatPercent(1)],
    ["<0.1%", "79.3%", "100.0%"],
  );
  assert.deepEqual(
    [formatTickLabel(0.1 + 0.2), formatTickLabel(2000), formatTickLabel(2.5e6)],
    ["0.3", "2,000", "2.5M"],
  );
  assert.deepEqual([formatDuration(0.2), formatDuration(600)], ["1 second", "10 minutes"]);
});

test("a formatted document round-trips through JSON.parse", () => {
  const document = { title: "[\n1,2]", means: [1e-7, -2, 0.5], rows: [[1], [2]] };
  assert.deepEqual(JSON.parse(formatDocument(document)), document);
});

test("each step of a log scrubber advances, from the first round to the last", () => {
  for (const horizon of [1, 200, 201, 777, 1e4, 1e9]) {
    const { maxPosition, toRound, toPosition } = createSeekScale(horizon, true);
    assert.deepEqual([toRound(1), toRound(maxPosition)], [1, horizon]);
    for (let position = 1; position <= maxPosition; position++)
      assert.equal(toPosition(toRound(position)), position, `${horizon}`);
  }
  assert.equal(createSeekScale(1e9, true).toPosition(1000), 67);
});

test("values that are close relative to their magnitude get enough digits to differ", () => {
  const formatValues = (values) =>
    values.map((value) => formatNumber(value, getDigitsForRange(values)));
  assert.deepEqual(formatValues([0.5, 0.7]), ["0.500", "0.700"]);
  assert.deepEqual(formatValues([100.1, 100.3, 100.2]), ["100.10", "100.30", "100.20"]);
  assert.deepEqual(formatValues([-1e6 - 0.5, -1e6]), ["-1000000.50", "-1000000.00"]);
  assert.deepEqual(formatValues([0.7123, 0.7121, 0.1]), ["0.7123", "0.7121", "0.1000"]);
  assert.deepEqual(formatValues([0.1 + 0.2, 0.3]), ["0.300", "0.300"]);
});
