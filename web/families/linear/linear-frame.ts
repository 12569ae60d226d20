import type { FrameOf } from "#generated/results.ts";
export type LinearFrame = FrameOf<"linear">;

export function describeChoice({ rule, explored }: FrameOf<"linear" | "graph">): string {
  if (explored) return "a random choice, to explore";
  return {
    greedy: "the best under its estimate",
    sampling: "the best under this round's draw",
    optimism: "it has the highest upper bound",
    information: "a draw from the mixture with the least information ratio",
  }[rule];
}

/** Describes the subset of actions that a chart shows. */
export function describeShownActions({ arms = [] }: LinearFrame): string {
  const arePulled = arms.slice(2).some(({ pulls }) => pulls > 0);
  return `the played, the best and the ${arePulled ? "most pulled" : "first of the others"}`;
}
