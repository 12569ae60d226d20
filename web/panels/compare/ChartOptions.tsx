import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import type { View } from "../../engine/link/view.ts";
import { useLab } from "../../state/context.ts";
import type { RunResults } from "../../state/runner.ts";
import { formatAxisName } from "../../state/variables.ts";
import { capitalise } from "../../ui/format.ts";
import { Select } from "../../ui/Select.tsx";
import { Toggle } from "../../ui/Toggle.tsx";
import {
  chartNames,
  type Display,
  formatQuantityName,
  getAvailableOptions,
  getHorizonUnit,
  scaleNames,
} from "./display.ts";
import { getAvailableBounds } from "./series.ts";

interface Props {
  validated: ValidatedExperiment;
  results?: RunResults;
  display: Display;
}

export function ChartOptions({ validated, results, display }: Props) {
  const lab = useLab();
  const { chart, measure, scale, reference, policy } = display;
  const { charts, measures, scales } = getAvailableOptions(validated, chart, measure);
  const isMean = chart === "mean";
  const hasCurves =
    chart !== "histogram" && chart !== "box" && (!validated.axes?.y || display.worst);
  const { axes, properties } = validated;
  const availableBounds = getAvailableBounds(
    results ?? { checked: validated, policies: [] },
    display,
  );
  const policyOptions = validated.labels.map((text, index) => ({ value: String(index), text }));
  const renderToggle = (
    key: "logX" | "logY" | "lowerBound" | "guarantees" | "slopes",
    label: string,
  ) => (
    <Toggle
      label={label}
      isOn={display[key] ?? false}
      onChange={(isOn) => lab.updateView({ [key]: isOn })}
    />
  );
  const renderSelect = <Key extends "chart" | "measure" | "scale">(
    key: Key,
    label: string,
    values: readonly View[Key][],
    getName: (value: View[Key]) => string,
  ) =>
    values.length > 1 && (
      <Select
        label={label}
        value={{ chart, measure, scale }[key]}
        options={values.map((value) => ({ value, text: getName(value) }))}
        onChange={(value) => lab.updateView({ [key]: value })}
      />
    );
  return (
    <div class="chart-options">
      <div class="row">
        {renderSelect("chart", "Chart", charts, (value) =>
          value === "mean" && display.isMedian ? "Median" : chartNames[value],
        )}
        {renderSelect("measure", "Measure", measures, (value) =>
          capitalise(formatQuantityName({ ...display, measure: value, scale: "total" }, validated)),
        )}
        {axes && display.worst !== undefined && (
          <Select
            label="Worst case"
            value={display.worst}
            options={[
              { value: "", text: "Every point" },
              ...(["x", "y"] as const).flatMap((value) =>
                axes[value]
                  ? { value, text: `Worst over ${formatAxisName(validated, axes[value])}` }
                  : [],
              ),
            ]}
            onChange={(worst) => lab.updateView({ worst: worst as View["worst"] })}
          />
        )}
        {!display.worst &&
          renderSelect("scale", "Scale of the measure", scales, (value) =>
            scaleNames[value].replace("round", getHorizonUnit(validated)),
          )}
        {display.isMedian !== undefined && (
          <Toggle
            label="Median"
            isOn={display.isMedian}
            onChange={(isOn) => lab.updateView({ centre: isOn ? "auto" : "mean" })}
          />
        )}
        {!isMean &&
          measure === "samples" &&
          properties.identification &&
          renderToggle("lowerBound", "Lower bound")}
        {policy !== undefined && policyOptions.length > (reference === undefined ? 1 : 2) && (
          <Select
            label="Policy to chart"
            value={String(policy)}
            options={policyOptions.filter((_, index) => index !== reference)}
            onChange={(indexText) => lab.updateView({ policy: Number(indexText) })}
          />
        )}
        {isMean && measure !== "plays" && !display.worst && policyOptions.length > 1 && (
          <Select
            label="Reference policy"
            value={String(reference ?? -1)}
            options={[
              { value: "-1", text: "No reference" },
              ...policyOptions.map(({ value, text }) => ({ value, text: `Minus ${text}` })),
            ]}
            onChange={(indexText) => lab.updateView({ reference: Number(indexText) })}
          />
        )}
      </div>
      {hasCurves && (
        <div class="row">
          {!validated.axes && renderToggle("logX", `Log ${getHorizonUnit(validated)}s`)}
          {reference === undefined &&
            renderToggle("logY", measure === "regret" ? "Log regret" : "Log values")}
          {display.slopes !== undefined && renderToggle("slopes", "Reference slopes")}
          {availableBounds.some((bound) => bound.policy === undefined) &&
            renderToggle("lowerBound", "Lower bound")}
          {availableBounds.some((bound) => bound.policy !== undefined) &&
            renderToggle("guarantees", "Guarantees")}
        </div>
      )}
    </div>
  );
}
