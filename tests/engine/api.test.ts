import assert from "node:assert/strict";
import { test } from "node:test";
import { check, DocumentError, makeLink, readLink, run } from "../../dist/node.js";
import { defaultOptions } from "../../web/engine/link/options.ts";
import { isLocalAddress, parseWebAddress } from "../../web/engine/link/public-address.ts";
import { createFigureUrl } from "../../web/panels/share/markup.ts";

const experiment = {
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: [{ kind: "ucb" }],
};

test("check fills in defaults, or rejects with the field", async () => {
  assert.equal((await check(JSON.stringify(experiment))).policies[0].delta, "auto");
  await assert.rejects(
    check({ ...experiment, runs: 0 }),
    (error) => error instanceof DocumentError && error.path === "runs",
  );
});

test("run reports progress, and stops on an abort", async () => {
  const progressFractions = [];
  await run(experiment, { onProgress: ({ share }) => progressFractions.push(share) });
  assert.ok(progressFractions.length > 1 && progressFractions.at(-1) === 1);
  await assert.rejects(run({ ...experiment, horizon: 1e9 }, { signal: AbortSignal.timeout(50) }), {
    name: "TimeoutError",
  });
  await assert.rejects(run(experiment, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("links and figure URLs round-trip through readLink", async () => {
  const link = await makeLink(experiment, {
    base: "https://example.org/lab/",
    view: { logX: true },
  });
  const figureUrl = createFigureUrl(link, defaultOptions);
  for (const url of [link, figureUrl]) {
    const linkContent = await readLink(url);
    assert.deepEqual(
      [linkContent.experiment, linkContent.view.logX],
      [await check(experiment), true],
    );
  }
  await assert.rejects(readLink(figureUrl.slice(0, 50)), /cut short/);
});

test("local and private-network URLs are recognised", () => {
  for (const host of [
    "localhost:8080",
    "127.0.0.1",
    "[::1]",
    "192.168.1.4",
    "172.20.0.1",
    "laptop.local",
  ])
    assert.ok(isLocalAddress(`http://${host}/`), host);
  for (const host of ["example.org", "10.example.org", "172.32.0.1", "localhost.example.org"])
    assert.ok(!isLocalAddress(`https://${host}/`), host);
  assert.deepEqual(
    ["https://a.org/b#c", "https://a.org/b.html", "a.org", "data:,x"].map(parseWebAddress),
    ["https://a.org/b/", "https://a.org/b.html", undefined, undefined],
  );
});
