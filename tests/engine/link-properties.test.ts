import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { repositoryRoot } from "../../wasm/process.ts";
import { LinkError, makeLink, readLink } from "../../web/engine/link/link.ts";
import { chartTypes, defaultView, scales } from "../../web/engine/link/view.ts";
import { DocumentError } from "../../web/engine/util/errors.ts";
import { withValue } from "../../web/engine/util/path.ts";
import { listFiles } from "../sources.ts";
import { applySplices, createSpliceArbitrary, testProperties } from "./properties.ts";
import { createRawLink, engine } from "./support.ts";

const links = listFiles(["tests/data/released"], /\.link$/).map((linkPath) =>
  readFileSync(join(repositoryRoot, linkPath), "utf8").trim(),
);
const releasedContents = await Promise.all(links.map(readLink));
const releaseIndex = fc.nat(links.length - 1);

/**
 * Returns a rejection handler that ignores a well-formed error of class `errorClass`, and rethrows
 * any other.
 */
const ignoreError = (errorClass) => (error) => {
  if (
    !(error instanceof errorClass) ||
    /undefined|NaN|\[object|json\.exception/.test(error.message)
  )
    throw error;
};

const unusualValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.string16bits(),
  fc.double(),
  fc.integer({ min: -2, max: 12 }),
  fc.constantFrom(1e-300, 1e300, 2 ** 31, 2 ** 53, "auto", "constructor", [], [[]], { stored: 1 }),
  fc.constant(JSON.parse('{"__proto__": {"kind": "ucb"}}')),
);

function listPaths(value, path = []) {
  const keys = typeof value === "object" && value ? Object.keys(value).slice(0, 8) : [];
  const toPathSegment = (key) => (Array.isArray(value) ? Number(key) : key);
  return keys.flatMap((key) => [
    [...path, toPathSegment(key)],
    ...listPaths(value[key], [...path, toPathSegment(key)]),
  ]);
}

/**
 * Opens `link` as the page does. If it is valid, asserts that its experiment round-trips through a
 * new link.
 */
async function openLink(link) {
  const linkContent = await readLink(link).catch(ignoreError(LinkError));
  if (!linkContent) return;
  const { document, view } = linkContent;
  assert.deepEqual(Object.keys(view), Object.keys(defaultView));
  for (const [key, value] of Object.entries(view))
    assert.equal(typeof value, typeof defaultView[key]);
  assert.ok(chartTypes.includes(view.chart) && scales.includes(view.scale));
  const validatedExperiment = await Promise.resolve(document)
    .then((text) => engine.check(text))
    .catch(ignoreError(DocumentError));
  if (!validatedExperiment) return;
  const reopenedContent = await readLink(await makeLink("", validatedExperiment.experiment, view));
  assert.equal(
    JSON.stringify(engine.check(reopenedContent.document).experiment),
    reopenedContent.document,
  );
}

const fragmentToken = fc.oneof(
  fc.constantFrom("", "#", "&", "e=", "1.", "e=2", "charts=", "&amp;", "%20", "\n", "9", "A", "-"),
  fc.string16bits({ maxLength: 3 }),
);
const jsonToken = fc.oneof(
  fc.constantFrom(...'{}[]",:\\-.e019', "", "1e999", "null", "\\ud800", "\\u0000", "\ufeff"),
  fc.fullUnicode(),
);

testProperties([
  [
    "a corrupted link opens unchanged, or is rejected",
    fc.asyncProperty(releaseIndex, createSpliceArbitrary(fragmentToken), async (index, edits) => {
      const linkContent = await readLink(applySplices(links[index], edits)).catch(
        ignoreError(LinkError),
      );
      if (linkContent) assert.deepEqual(linkContent, releasedContents[index]);
    }),
    300,
  ],
  [
    "a link with arbitrary bytes or corrupted JSON opens or is rejected",
    fc.asyncProperty(
      fc.oneof(
        { weight: 1, arbitrary: fc.uint8Array() },
        {
          weight: 9,
          arbitrary: fc
            .tuple(releaseIndex, createSpliceArbitrary(jsonToken))
            .map(([index, edits]) =>
              applySplices(`{"experiment":${releasedContents[index].document}}`, edits),
            ),
        },
      ),
      (content) => openLink(createRawLink(content)),
    ),
    150,
  ],
  [
    "a link with any value at any path opens or is rejected",
    fc.asyncProperty(releaseIndex, fc.nat(), unusualValue, (index, pathIndex, value) => {
      const linkContent = {
        experiment: JSON.parse(releasedContents[index].document),
        view: releasedContents[index].view,
      };
      const paths = listPaths(linkContent);
      return openLink(
        createRawLink(
          JSON.stringify(withValue(linkContent, paths[pathIndex % paths.length], value)),
        ),
      );
    }),
    150,
  ],
]);
