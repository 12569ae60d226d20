// Watch view of a learner that estimates losses: Exp3, mirror descent or
// follow-the-perturbed-leader.

import type { ComponentType } from "preact";
import type { FrameOf } from "#generated/results.ts";
import { useLab } from "../../state/context.ts";
import { ArmBeliefs, RoundDescription } from "../shared/ArmsView.tsx";
import type { ViewProps } from "../shared/page.ts";
import {
  BoundChart,
  EstimatesChart,
  NoiseChart,
  ProbabilitiesChart,
  SimplexChart,
} from "./WeightsCharts.tsx";

type WeightsFrame = FrameOf<"weights">;

interface ChartTab {
  key: string;
  name: string;
  Body: ComponentType<ViewProps<WeightsFrame>>;
}

const probabilitiesTab: ChartTab = {
  key: "chances",
  name: "Probabilities",
  Body: ProbabilitiesChart,
};

function listTabs({ isPerturbed, contours, terms }: WeightsFrame): ChartTab[] {
  return [
    probabilitiesTab,
    { key: "estimates", name: "Estimates", Body: EstimatesChart },
    ...(isPerturbed ? [{ key: "noise", name: "Noise", Body: NoiseChart }] : []),
    ...(contours ? [{ key: "simplex", name: "Simplex", Body: SimplexChart }] : []),
    ...(terms ? [{ key: "bound", name: "Bound", Body: BoundChart }] : []),
    { key: "arms", name: "Arms", Body: ArmBeliefs },
  ];
}

export function WeightsView(props: ViewProps<WeightsFrame>) {
  const lab = useLab();
  const tabs = listTabs(props.frame);
  const selectedTab = tabs.find(({ key }) => key === lab.view.value.picture) ?? probabilitiesTab;
  return (
    <>
      <RoundDescription {...props} />
      <fieldset class="tabs" aria-label="Picture">
        {tabs.map(({ key, name }) => (
          <button
            type="button"
            key={key}
            aria-pressed={key === selectedTab.key}
            onClick={() => lab.updateView({ picture: key })}
          >
            {name}
          </button>
        ))}
      </fieldset>
      <selectedTab.Body {...props} />
    </>
  );
}
