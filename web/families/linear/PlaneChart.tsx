import { useCallback, useState } from "preact/hooks";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { barSymbol, Legend } from "../../charts/components/Legend.tsx";
import {
  dotSymbol,
  drawPlane,
  estimateSymbol,
  type Point,
  truthSymbol,
  unitCircle,
  unitSquare,
} from "../../charts/diagrams/plane.ts";
import { computeNiceStep } from "../../charts/drawing/plot.ts";
import { scoreSymbol } from "../../charts/plots/beliefs.ts";
import { useIsControlEnabled } from "../../state/controls.ts";
import { getCustomName } from "../../state/display-names.ts";
import { formatCount, formatNumber, formatVector, getDigitsForRange } from "../../ui/format.ts";
import { Select } from "../../ui/Select.tsx";
import { Column } from "../shared/Column.tsx";
import type { ViewProps } from "../shared/page.ts";
import { describeShownActions, type LinearFrame } from "./linear-frame.ts";
import { useHandles } from "./use-handles.tsx";

function computeOutline({ set, vertices = [] }: LinearFrame): Point[] {
  if (set === "ball") return unitCircle;
  if (set === "cube") return unitSquare;
  const corners = vertices as Point[];
  const getCentroid = (axis: 0 | 1) =>
    corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  const getAngle = ([x, y]: Point) => Math.atan2(y - getCentroid(1), x - getCentroid(0));
  const sortedCorners = [...corners].sort((a, b) => getAngle(a) - getAngle(b));
  return [...sortedCorners, ...sortedCorners.slice(0, 1)];
}

/** Independent of the policy's beliefs, so that the axes stay fixed during playback. */
function computeAxisLimit({ set, theta, action, arms = [], vertices = [] }: LinearFrame): number {
  const actionCoordinates =
    set === "list"
      ? arms.flatMap(({ point }) => point)
      : set === "polytope"
        ? [...action, ...vertices.flat()]
        : [1];
  const minLimit = 1.35 * (Math.max(...[...actionCoordinates, ...theta].map(Math.abs)) || 1);
  const step = computeNiceStep(minLimit / 4);
  return Math.ceil(minLimit / step) * step;
}

export function PlaneChart({ frame, validated, colour, showsTruth }: ViewProps<LinearFrame>) {
  const [selectedAxes, setSelectedAxes] = useState<Point>([0, 1]);
  const { rule, theta, estimate, ellipse, action, guess, arms = [], armCount = 0 } = frame;
  const dimension = theta.length;
  const [i, j] = Math.max(...selectedAxes) < dimension ? selectedAxes : [0, 1];
  // If θ is 0, all actions tie, so there is no level line.
  const hasLevel =
    dimension === 2 &&
    !frame.explored &&
    rule !== "information" &&
    (guess ?? estimate).some((x) => x !== 0);
  const { axisLimit, dragsActions, dragsTheta, renderHandles } = useHandles(
    validated,
    dimension,
    computeAxisLimit(frame),
    showsTruth,
  );
  const projectVector = (vector: number[] = []): Point => [vector[i] ?? 0, vector[j] ?? 0];

  const drawChart = useCallback(
    (viewport: Viewport) => {
      const scale = frame.ellipseLevel;
      const [[xx, xy], [, yy]] = [projectVector(ellipse[i]), projectVector(ellipse[j])];
      return drawPlane(
        {
          axisLimit,
          axisNames: [`Coordinate ${i + 1}`, `Coordinate ${j + 1}`],
          actions: arms.map(({ arm, point }) => ({
            point: projectVector(point),
            name: getCustomName(validated, arm) ?? `${arm + 1}`,
          })),
          outline: computeOutline(frame),
          played: projectVector(action),
          estimate: projectVector(estimate),
          ellipse: [scale * xx, scale * xy, scale * yy],
          guess: guess && projectVector(guess),
          level: hasLevel ? projectVector(guess ?? estimate) : undefined,
          truth: showsTruth ? projectVector(theta) : undefined,
          colour,
        },
        viewport,
      );
    },
    [frame, axisLimit, i, j, colour, showsTruth],
  );

  const canRevealTruth = useIsControlEnabled("truth");
  const guessName = rule === "optimism" ? "Optimistic θ" : "Drawn θ";
  const ellipseName =
    rule === "optimism"
      ? "Confidence ellipse"
      : frame.inflated
        ? "95% of draws"
        : "95% of the posterior";
  const namedVectors = Object.entries({
    "Played action": action,
    Estimate: estimate,
    [guessName]: guess,
    "True θ": showsTruth ? theta : undefined,
  }).filter(([, vector]) => vector);
  const significantDigits = Math.max(getDigitsForRange(theta), getDigitsForRange(estimate));
  const axisOptions = theta.map((_, index) => ({
    value: `${index}`,
    text: `Coordinate ${index + 1}`,
  }));
  return (
    <Column>
      {dimension > 2 && (
        <div class="row">
          <Select
            label="Horizontal axis"
            value={`${i}`}
            options={axisOptions}
            onChange={(newValue) => setSelectedAxes([Number(newValue), j])}
          />
          <Select
            label="Vertical axis"
            value={`${j}`}
            options={axisOptions}
            onChange={(newValue) => setSelectedAxes([i, Number(newValue)])}
          />
        </div>
      )}
      <Chart
        draw={drawChart}
        renderOverlay={renderHandles}
        summary={`Coordinates ${i + 1} and ${j + 1} of the actions and θ. ${namedVectors.map(([name, vector]) => `${name} ${formatVector(projectVector(vector))}.`).join(" ")}`}
        getTable={() => ({
          columns: [
            "Coordinate",
            ...namedVectors.map(([name]) => name),
            rule === "optimism" ? "Half-width" : "Standard deviation",
          ],
          rows: theta.map((_, index) => [
            `${index + 1}`,
            ...namedVectors.map(([, vector]) =>
              formatNumber(vector?.[index] ?? 0, significantDigits),
            ),
            formatNumber(Math.sqrt(ellipse[index]?.[index] ?? 0)),
          ]),
        })}
      />
      <Legend
        keys={[
          { name: "Played action", path: dotSymbol, colour },
          { name: "Estimate", path: estimateSymbol, colour },
          { name: ellipseName, path: barSymbol, colour, isFaint: true },
          guess && { name: guessName, path: scoreSymbol, colour: "var(--ink)" },
          showsTruth && { name: "True θ", path: truthSymbol, colour: "var(--truth)" },
        ]}
      />
      {arms.length < armCount && (
        <p class="footnote">
          The plane shows {arms.length} of the {formatCount(armCount)} actions:{" "}
          {describeShownActions(frame)}.
        </p>
      )}
      {dimension === 2 && (
        <p class="footnote">
          {hasLevel && "No action lies beyond the dashed line, which is why that one is played. "}A
          θ outside the frame is drawn on its edge.
          {dragsActions && " Drag an action to move it."}
          {dragsTheta &&
            (showsTruth
              ? " Drag the star to move θ."
              : canRevealTruth && " Show the true means to drag θ.")}
        </p>
      )}
    </Column>
  );
}
