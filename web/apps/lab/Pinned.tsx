// Controls that are pinned beside the chart in a presentation. The view's `pinned` lists their
// paths.

import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { getValueAtPath, parsePath } from "../../engine/util/path.ts";
import { setValue } from "../../families/edits.ts";
import { Field } from "../../families/shared/Fields.tsx";
import { FormContext } from "../../families/shared/form-context.ts";
import { dragMean } from "../../families/structured/structures.ts";
import { useLab } from "../../state/context.ts";
import { formatArmName } from "../../state/display-names.ts";
import type { Path } from "../../state/draft.ts";
import type { Lab } from "../../state/lab.ts";
import { findSweepTarget, listSweepTargets, type SweepTarget } from "../../state/variables.ts";
import { Popover } from "../../ui/Popover.tsx";
import { Toggle } from "../../ui/Toggle.tsx";

export const chartOptionsPath = "options";
const maxDefaultMeans = 6;

const parseArmIndex = (path: string) => /^environment\.means\[(\d+)\]$/.exec(path)?.[1];

/**
 * Returns the paths in `pinnedText`. If it is empty: the means (or else the environment's first
 * three sliders) and the horizon.
 */
export function getPinnedPaths(
  pinnedText: string,
  validatedExperiment: ValidatedExperiment,
): string[] {
  if (pinnedText)
    return pinnedText
      .split(" ")
      .filter((path) => path === chartOptionsPath || findSweepTarget(validatedExperiment, path));
  const sliderPaths = listSweepTargets(validatedExperiment)
    .filter(({ owner, parameter }) => owner === "Environment" && parameter.slider)
    .map(({ path }) => path)
    .filter(
      (path) => getValueAtPath(validatedExperiment.experiment, parsePath(path)) !== undefined,
    );
  const meanPaths = sliderPaths.filter(parseArmIndex);
  return [
    ...(meanPaths.length > 0 ? meanPaths.slice(0, maxDefaultMeans) : sliderPaths.slice(0, 3)),
    "horizon",
  ];
}

export function PinMenu({
  validated,
  pinned,
}: {
  validated: ValidatedExperiment;
  pinned: string[];
}) {
  const lab = useLab();
  const controls = [
    { path: chartOptionsPath, owner: "Chart", name: "Chart options" },
    ...listSweepTargets(validated),
  ];
  const setPinned = (path: string, isOn: boolean) => {
    const pinnedPaths = controls
      .map((control) => control.path)
      .filter((controlPath) => (controlPath === path ? isOn : pinned.includes(controlPath)));
    lab.updateView({ pinned: pinnedPaths.join(" ") || "none" });
  };
  return (
    <Popover icon="tune" label="Controls" text>
      {[...new Set(controls.map(({ owner }) => owner))].map((owner) => (
        <fieldset key={owner} class="choices">
          <legend>{owner}</legend>
          {controls
            .filter((control) => control.owner === owner)
            .map(({ path, name }) => (
              <Toggle
                key={path}
                label={name}
                isOn={pinned.includes(path)}
                onChange={(isOn) => setPinned(path, isOn)}
              />
            ))}
        </fieldset>
      ))}
    </Popover>
  );
}

// With a structure constraint, changing one mean also adjusts the other means.
const formServices = {
  setValue(lab: Lab, path: Path, value: unknown) {
    const isConstrained = path[1] === "means" && lab.draft.peek()?.environment.structure;
    if (isConstrained && typeof path[2] === "number" && typeof value === "number")
      dragMean(lab, path[2], value);
    else setValue(lab, path, value);
  },
};

export function PinnedControls({
  validated,
  pinned,
}: {
  validated: ValidatedExperiment;
  pinned: string[];
}) {
  const fields = pinned.flatMap((path) => findSweepTarget(validated, path) ?? []);
  if (fields.length === 0) return null;
  const renderField = ({ path, name, parameter }: SweepTarget) => {
    const armIndexText = parseArmIndex(path);
    const label =
      armIndexText && name.startsWith("Mean of arm")
        ? formatArmName(validated, Number(armIndexText))
        : name;
    const scalarOverrides = path.endsWith("]")
      ? ({ type: "number", required: true, default: undefined } as const)
      : {};
    return (
      <Field
        key={path}
        path={parsePath(path)}
        parameter={{ ...parameter, ...scalarOverrides, label }}
      />
    );
  };
  return (
    <FormContext.Provider value={formServices}>
      <section class="card pinned" aria-label="Controls">
        {[...new Set(fields.map(({ owner }) => owner))].map((owner) => (
          <fieldset key={owner} class="choices">
            <legend>{owner}</legend>
            {fields.filter((field) => field.owner === owner).map(renderField)}
          </fieldset>
        ))}
      </section>
    </FormContext.Provider>
  );
}
