import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { repositoryRoot } from "../../wasm/process.ts";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import {
  catalogue,
  getCompatiblePolicies,
  getEnvironmentKind,
} from "../../web/engine/catalogue/lookup.ts";
import { makeLink, maxDecompressedBytes, readLink } from "../../web/engine/link/link.ts";
import { defaultView } from "../../web/engine/link/view.ts";
import { listFiles } from "../sources.ts";
import { createRawLink, engine } from "./support.ts";

const baseUrl = "https://example.org/lab/";
const { experiment } = engine.check(starterExperiment);
const link = await makeLink(baseUrl, experiment, defaultView);

test("any title, means and view round-trip through a link", async () => {
  const documentArbitrary = fc.record({
    title: fc.fullUnicodeString(),
    means: fc.array(fc.double({ min: 1e-300, max: 1, noNaN: true })),
  });
  await fc.assert(
    fc.asyncProperty(documentArbitrary, fc.nat(), async (document, round) => {
      const linkContent = await readLink(await makeLink(baseUrl, document, { round, logX: true }));
      assert.deepEqual(linkContent, {
        document: JSON.stringify(document),
        view: { ...defaultView, round, logX: true },
      });
    }),
    { seed: 1 },
  );
});

test("a link to 100,000 generated arms is under 600 characters", async () => {
  const manyArmsExperiment = {
    ...starterExperiment,
    environment: { kind: "bernoulli", means: { kind: "random", arms: 100_000 } },
  };
  assert.ok(
    (await makeLink(baseUrl, engine.check(manyArmsExperiment).experiment, defaultView)).length <
      600,
  );
});

test("a link truncated anywhere in its fragment is reported as truncated", async () => {
  for (let length = baseUrl.length + 2; length < link.length; length++) {
    await assert.rejects(readLink(link.slice(0, length)), /cut short/, `at ${length}`);
  }
});

test("a changed character never opens another experiment", async () => {
  const originalContent = await readLink(link);
  for (let index = baseUrl.length + 1; index < link.length; index++) {
    const corruptedLink =
      link.slice(0, index) + (link[index] === "A" ? "B" : "A") + link.slice(index + 1);
    const linkContent = await readLink(corruptedLink).catch((error) =>
      assert.equal(error.name, "LinkError"),
    );
    if (linkContent) assert.deepEqual(linkContent, originalContent);
  }
});

test("trailing punctuation after a link is ignored", async () => {
  assert.deepEqual(await readLink(`${link}).`), await readLink(link));
});

test("newer, unrelated and malformed links each have their own error", async () => {
  await assert.rejects(readLink(link.replace("#e=1.", "#e=2.")), /newer Regret Lab/);
  await assert.rejects(readLink(`${baseUrl}#section-2`), /does not hold/);
  for (const text of ["null", "{}", "not JSON"]) {
    await assert.rejects(readLink(createRawLink(text)), /corrupt/);
  }
});

test("a view of the wrong shape falls back to its defaults", async () => {
  const view = { logX: "yes", run: -1, round: 1.5, policy: 1e99, truth: true, other: 1 };
  assert.deepEqual((await readLink(createRawLink(JSON.stringify({ experiment, view })))).view, {
    ...defaultView,
    truth: true,
  });
});

test("the size limit accepts its exact value and rejects one byte more", async () => {
  const createPaddedLink = (sizeBytes) => createRawLink('{"experiment":{}}'.padEnd(sizeBytes));
  assert.equal((await readLink(createPaddedLink(maxDecompressedBytes))).document, "{}");
  for (const sizeBytes of [maxDecompressedBytes + 1, 2e8])
    await assert.rejects(readLink(createPaddedLink(sizeBytes)), /more than the limit/);
  await assert.rejects(
    makeLink(baseUrl, { title: "x".repeat(maxDecompressedBytes) }),
    /too big for a link/,
  );
});

/** Asserts that `openedValue` contains every value of `savedValue`. Added defaults are allowed. */
function assertPreserved(openedValue, savedValue) {
  if (typeof savedValue !== "object") return assert.equal(openedValue, savedValue);
  for (const [key, value] of Object.entries(savedValue)) assertPreserved(openedValue[key], value);
}

test("every family has a released file", () => {
  const coveredFamilies = listFiles(["tests/data/released"], /\.json$/).flatMap((documentPath) => {
    const { environment, policies } = JSON.parse(
      readFileSync(join(repositoryRoot, documentPath), "utf8"),
    );
    return getCompatiblePolicies(getEnvironmentKind(environment.kind))
      .filter(({ kind }) => policies.some((policy) => policy.kind === kind))
      .map(({ family }) => family);
  });
  assert.deepEqual(
    new Set(coveredFamilies),
    new Set(catalogue.policies.map(({ family }) => family)),
  );
});

test("released files and links open with every value intact", async () => {
  const documentPaths = listFiles(["tests/data/released"], /\.json$/);
  assert.ok(documentPaths.length > 0);
  for (const documentPath of documentPaths) {
    const text = readFileSync(join(repositoryRoot, documentPath), "utf8");
    assertPreserved(engine.check(text).experiment, JSON.parse(text));
    const { document } = await readLink(
      readFileSync(join(repositoryRoot, documentPath.replace(/json$/, "link")), "utf8"),
    );
    assertPreserved(engine.check(document).experiment, JSON.parse(text));
  }
});
