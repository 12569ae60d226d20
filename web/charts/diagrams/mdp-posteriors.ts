// Draws the posteriors of one transition row and of the start state's value.

import { alignLeft, fill, group, label, rect, ruleY, stroke, symbol } from "../drawing/marks.ts";
import {
  computeNiceStep,
  computeTicks,
  createDrawing,
  createFrame,
  type Drawing,
  drawAxisX,
  drawGridX,
  fitHeight,
  type Viewport,
} from "../drawing/plot.ts";
import { drawEstimate, drawRange, scoreSymbol } from "../plots/beliefs.ts";
import { truthSymbol } from "./plane.ts";

export interface TransitionEstimate {
  name: string;
  mean: number;
  low: number;
  high: number;
  truth?: number;
}

export function drawTransitionEstimates(
  estimates: TransitionEstimate[],
  colour: string,
  viewport: Viewport,
): Drawing {
  const { em } = viewport;
  const frame = createFrame(
    { ...viewport, height: fitHeight(viewport, (1.8 * estimates.length + 3.4) * em, 1.3) },
    {
      margins: [0.2 * em, em, 3.2 * em, 8.6 * em],
      x: [0, 1],
      y: [estimates.length - 0.5, -0.5],
    },
  );
  const { x, y, toPixels } = frame;
  const ticks = [0, 0.25, 0.5, 0.75, 1];
  return createDrawing(frame, [
    drawGridX(frame, ticks),
    drawAxisX(frame, ticks, "Transition probability"),
    estimates.map(({ name, mean, low, high, truth }, rowIndex) => [
      label([0, y(rowIndex)], name, 8, alignLeft),
      drawRange(y(rowIndex), [x(low), x(high)], colour, em),
      drawEstimate(toPixels([mean, rowIndex]), colour, em),
      truth !== undefined &&
        symbol(toPixels([truth, rowIndex]), truthSymbol, "var(--truth)", em / 13),
    ]),
  ]);
}

export interface StartValues {
  draws: number[];
  planned: number;
  truth?: number;
}

export function computeHistogram({ draws, planned, truth = planned }: StartValues) {
  const values = [...draws, planned, truth];
  const [min, max] = [Math.min(0, ...values), Math.max(0, ...values)];
  const step = computeNiceStep((max - min || 1) / 4);
  const low = Math.floor(min / step) * step;
  const high = Math.max(low + step, Math.ceil(max / step) * step);
  const binWidth = (high - low) / 40;
  const bins = Array.from({ length: 40 }, (_, index) => ({
    from: low + index * binWidth,
    to: low + (index + 1) * binWidth,
    draws: 0,
  }));
  for (const sample of draws) {
    const bin = bins[Math.min(bins.length - 1, Math.floor((sample - low) / binWidth))];
    if (bin) bin.draws++;
  }
  return { bins, domain: [low, high] as [number, number] };
}

export function drawStartValues(values: StartValues, colour: string, viewport: Viewport): Drawing {
  const { em } = viewport;
  const { bins, domain } = computeHistogram(values);
  const frame = createFrame(
    { ...viewport, height: fitHeight(viewport, 8.5 * em) },
    {
      margins: [0.3 * em, em, 3.4 * em, em],
      x: domain,
      y: [0, Math.max(1, ...bins.map(({ draws }) => draws))],
    },
  );
  const { x, y, toPixels } = frame;
  const bars = bins.map(({ from, to, draws }) => rect([x(from), x(to) - 1], [y(0), y(draws)]));
  return createDrawing(frame, [
    drawAxisX(frame, computeTicks(domain, 6), "Best expected reward in an episode"),
    group(bars, fill(colour, 0.55)),
    ruleY(y(0), frame.xRange, stroke("var(--edge)")),
    values.truth !== undefined &&
      symbol(toPixels([values.truth, 0]), truthSymbol, "var(--truth)", em / 10),
    symbol(toPixels([values.planned, 0]), scoreSymbol, "var(--ink)", em / 10),
  ]);
}
