// Draggable means within their structure, with the resulting lower bound.

import { useCallback, useState } from "preact/hooks";
import { Chart, type Drawing, type Viewport } from "../../charts/components/Chart.tsx";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { useLab } from "../../state/context.ts";
import { formatArmName } from "../../state/display-names.ts";
import { createDragListeners } from "../../ui/drag.ts";
import { formatNumber, formatPercent } from "../../ui/format.ts";
import { Select } from "../../ui/Select.tsx";
import { Term } from "../../ui/Term.tsx";
import { computeMeansDomain, getStructure } from "./chart-inputs.ts";
import { computeArmPositions, drawStructure } from "./structure-diagram.ts";
import { dragMean } from "./structures.ts";

type AxisDomain = [number, number];

export function BoundPanel({
  validated,
  means,
}: {
  validated: ValidatedExperiment;
  means: number[];
}) {
  const { lowerBound, unstructuredBound } = validated.properties;
  const alternatives = lowerBound?.alternatives ?? [];
  const [requestedIndex, setRequestedIndex] = useState(0);
  // The axis domain is frozen while a mean is dragged.
  const [dragState, setDragState] = useState<{ arm: number; domain: AxisDomain }>();
  const alternativeIndex = Math.min(requestedIndex, alternatives.length - 1);
  const alternativeMeans = alternatives[alternativeIndex]?.means;
  const structure = getStructure(validated);
  const [low, high] = dragState?.domain ?? computeMeansDomain(validated, means);
  const allocation = lowerBound?.allocation;
  const drawChart = useCallback(
    (viewport: Viewport) =>
      drawStructure(
        {
          structure,
          means,
          alternative: alternativeMeans,
          allocation,
          domain: [low, high],
          apex: dragState?.arm,
        },
        viewport,
      ),
    [structure, means, alternativeMeans, allocation, low, high, dragState],
  );
  const formatPulls = (arm: number) =>
    allocation
      ? allocation[arm] === null
        ? "all the rest"
        : formatNumber(allocation[arm] ?? 0)
      : "–";
  return (
    <>
      <Chart
        draw={drawChart}
        summary={`The ${means.length} means within their structure, with the most confusing alternative and the optimal allocation.`}
        getTable={() => ({
          columns: ["Arm", "Mean", "Alternative", "Pulls per ln n"],
          rows: means.map((mean, arm) => [
            formatArmName(validated, arm),
            formatNumber(mean),
            alternativeMeans ? formatNumber(alternativeMeans[arm] ?? 0) : "–",
            formatPulls(arm),
          ]),
        })}
        renderOverlay={(drawing) =>
          computeArmPositions(structure, means.length).map((x, arm) => (
            <MeanHandle
              key={arm}
              {...{ drawing, arm, x }}
              name={formatArmName(validated, arm)}
              mean={means[arm] ?? 0}
              domain={[low, high]}
              onDragChange={(isDragging) =>
                setDragState(isDragging ? { arm, domain: [low, high] } : undefined)
              }
            />
          ))
        }
      />
      <p class="story bound-story" role="status">
        {lowerBound ? (
          <>
            The <Term name="lower bound" /> is <b>{formatNumber(lowerBound.constant, 4)} ln n</b>
            {(lowerBound.error ?? 0) > 1e-5 &&
              ` (to within ${formatPercent(lowerBound.error ?? 0)})`}
            {unstructuredBound &&
              `, against ${formatNumber(unstructuredBound.constant, 4)} ln n without the structure`}
            .
            {lowerBound.constant === 0 &&
              " Playing the best arm rules out every alternative by itself."}
          </>
        ) : (
          "Two arms tie for the best, and this lower bound needs a single best arm."
        )}
      </p>
      {alternatives.length > 1 && (
        <Select
          label="Alternative to show"
          value={String(alternativeIndex)}
          options={alternatives.map(({ share }, index) => ({
            value: String(index),
            text: `Alternative ${index + 1}: ${formatPercent(share)} of the bound`,
          }))}
          onChange={(indexText) => setRequestedIndex(Number(indexText))}
        />
      )}
      <p class="help">
        Drag a dot (●) to move a mean. Rings (○) are a confusing alternative. Bars are the optimal{" "}
        <Term name="allocation" />.
      </p>
    </>
  );
}

interface HandleProps {
  drawing: Drawing;
  arm: number;
  name: string;
  x: number;
  mean: number;
  domain: AxisDomain;
  onDragChange(isDragging: boolean): void;
}

function MeanHandle({
  drawing,
  arm,
  name,
  x,
  mean,
  domain: [low, high],
  onDragChange,
}: HandleProps) {
  const lab = useLab();
  const resolution = 10 ** Math.floor(Math.log10((high - low) / 50));
  const moveMean = (value: number) =>
    dragMean(
      lab,
      arm,
      Number(
        (Math.round(Math.min(high, Math.max(low, value)) / resolution) * resolution).toPrecision(9),
      ),
    );
  return (
    <div
      class="handle mean-handle"
      role="slider"
      tabIndex={0}
      style={{ left: `${drawing.x(x)}px`, top: `${drawing.y(mean)}px` }}
      aria-label={`${name}, within the structure`}
      aria-orientation="vertical"
      aria-valuemin={low}
      aria-valuemax={high}
      aria-valuenow={mean}
      {...createDragListeners({
        onDragChange,
        onMove: (_, top) => moveMean(drawing.y.invert(top)),
        onEnd: () => lab.history.endGesture(),
      })}
      onKeyDown={(event) => {
        const direction = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 }[event.key];
        if (!direction) return;
        event.preventDefault();
        moveMean(mean + (direction * (high - low)) / 50);
      }}
    />
  );
}
