import assert from "node:assert/strict";
import { test } from "node:test";
import { readText } from "../../web/build/files.ts";
import { describeDeviation } from "../../web/engine/homework/decision-messages.ts";
import { withStrayCharacter } from "../../web/engine/interpreter/interpreter.ts";
import { adaptErrorToPage } from "../../web/ui/code-errors.ts";

test("the page replaces the sandbox's advice about --python", () => {
  const [advice] = /Other packages need[^"]*/.exec(readText("web/engine/interpreter/sandbox.py"));
  assert.equal(adaptErrorToPage(advice), "Remove this import, and use math and lists instead");
});

test("a range of probabilities is separated from the count", () => {
  const deviation = {
    event: "probability",
    low: 0.01,
    high: 0.05,
    firstRound: 1,
    lastRound: 9,
    observed: 1020,
    expected: 30,
  };
  const message = describeDeviation(deviation, { policy: "A", reference: "B", unit: "round" });
  assert.match(message, /1% to 5%, and did so 1,020 times/);
});

test("a smart quote is reported once", () => {
  const explainError = (text) => withStrayCharacter({ text, line: 1 }, "x = “a”").text;
  const quotedMessage = "SyntaxError: invalid character '“' (U+201C)";
  assert.equal(explainError(quotedMessage), quotedMessage);
  assert.match(explainError("SyntaxError: unexpected character"), /holds the character “$/);
});
