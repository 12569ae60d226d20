// Some browsers have silently computed WebAssembly SIMD instructions incorrectly.
import { detailLevels } from "#generated/enums.ts";
import { type Core, unwrapResult } from "./core.ts";

const runCount = 8;
const testCases = [
  { environment: { kind: "bernoulli", means: [0.5, 0.4, 0.1] }, policies: ["thompson", "kl-ucb"] },
  { environment: { kind: "gaussian", means: [1, 0.5, -2] }, policies: ["thompson", "ucb"] },
];

/**
 * Returns a digest of the results of `testCases`. The build records it, and the engine must
 * reproduce it at each start.
 */
export function computeSelfTestDigest(core: Core): number {
  let digest = 0;
  for (const { environment, policies } of testCases) {
    const document = {
      environment,
      policies: policies.map((kind) => ({ kind })),
      horizon: 24,
      runs: runCount,
    };
    const detail = detailLevels.finals;
    const chunk = unwrapResult(core.openChunk(JSON.stringify(document), 0, runCount, detail, -1));
    while (unwrapResult(chunk.advance(100)) < 1);
    // Hash the values as text, since the bits of a NaN may differ.
    for (const character of chunk.summary().join())
      digest = (Math.imul(digest, 31) + character.charCodeAt(0)) | 0;
    chunk.delete();
  }
  return digest;
}
