// The points of a sweep. They are numbered along x, row after row.
import { parsePath, withValue } from "../util/path.ts";
import type { Axes, FullExperiment } from "./types.ts";

export function countPoints({ x, y }: Axes): number {
  return x.values.length * (y?.values.length ?? 1);
}

/** For each axis, the paths that it varies, with spaces between them. */
export function getSweptPaths(axes?: Axes): string[] {
  return [axes?.x, axes?.y].flatMap(
    (axis) => axis?.variables.map(({ path }) => path).join(" ") ?? [],
  );
}

/** Returns the point's x coordinate, and its y coordinate if the sweep has two axes. */
export function getPointCoordinates({ x, y }: Axes, pointIndex: number): number[] {
  const { length } = x.values;
  const xValue = x.values[pointIndex % length] ?? 0;
  return y ? [xValue, y.values[Math.floor(pointIndex / length)] ?? 0] : [xValue];
}

/**
 * Returns the indices of the policies at `pointIndex`: those whose swept ranges include its
 * coordinates.
 */
export function getPointPolicies(
  { policies }: FullExperiment,
  axes: Axes,
  pointIndex: number,
): number[] {
  const absentPolicyIndices = getPointCoordinates(axes, pointIndex).flatMap(
    (value, axisIndex) =>
      [axes.x, axes.y][axisIndex]?.variables
        .filter(({ values }) => !values.includes(value))
        .map(({ path }) => parsePath(path)[1]) ?? [],
  );
  return [...policies.keys()].filter((policyIndex) => !absentPolicyIndices.includes(policyIndex));
}

/** Returns the experiment at `pointIndex`, and the indices in `sweptExperiment` of its policies. */
export function getPointExperiment(
  sweptExperiment: FullExperiment,
  axes: Axes,
  pointIndex: number,
) {
  let { sweep: _, ...experiment } = sweptExperiment;
  for (const [axisIndex, value] of getPointCoordinates(axes, pointIndex).entries()) {
    for (const { path, values } of [axes.x, axes.y][axisIndex]?.variables ?? [])
      if (values.includes(value)) experiment = withValue(experiment, parsePath(path), value);
  }
  const presentPolicies = getPointPolicies(sweptExperiment, axes, pointIndex);
  const policies = experiment.policies.filter((_, policyIndex) =>
    presentPolicies.includes(policyIndex),
  );
  return { experiment: { ...experiment, policies }, presentPolicies };
}

/**
 * Returns every point index: first a sparse lattice, then each lattice of half the previous
 * spacing.
 */
export function orderCoarseToFine(axes: Axes): number[] {
  const columnCount = axes.x.values.length;
  const getSpacing = (pointIndex: number) => {
    const bits = (pointIndex % columnCount) | Math.floor(pointIndex / columnCount) | (1 << 20);
    return bits & -bits;
  };
  return Array.from({ length: countPoints(axes) }, (_, pointIndex) => pointIndex).sort(
    (a, b) => getSpacing(b) - getSpacing(a),
  );
}

/** Returns the lines of points along `axis`: one for each value of the other axis. */
export function getLinesAlongAxis({ x, y }: Axes, axis: "x" | "y"): number[][] {
  const rows = (y?.values ?? [0]).map((_, rowIndex) =>
    x.values.map((_, columnIndex) => rowIndex * x.values.length + columnIndex),
  );
  return axis === "x"
    ? rows
    : x.values.map((_, columnIndex) => rows.map((row) => row[columnIndex] ?? 0));
}
