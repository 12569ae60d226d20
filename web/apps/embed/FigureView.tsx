import type { ReadonlySignal, Signal } from "@preact/signals";
import type { ComponentChildren, ComponentType } from "preact";
import { useRef } from "preact/hooks";
import type { ChartName, FigureOptions } from "../../engine/link/options.ts";
import { Compare } from "../../panels/compare/Compare.tsx";
import { RunPrompt } from "../../panels/compare/RunStatus.tsx";
import { Notice } from "../../panels/editor/Notice.tsx";
import { LabScope } from "../../panels/LabScope.tsx";
import { Plan, useIsPlanning } from "../../panels/plan/Plan.tsx";
import { getPageUrl, getSiteUrl } from "../../panels/share/PublicAddress.tsx";
import { ControlsContext } from "../../state/controls.ts";
import type { Lab } from "../../state/lab.ts";
import { Frame } from "../../ui/Frame.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { OnScreenContext } from "../../ui/visibility.ts";
import type { Figure } from "./figure.ts";
import { Editor, Watch } from "./lazy-panels.ts";
import { OpenInLab } from "./OpenInLab.tsx";
import { useEditorColumns } from "./use-editor-columns.ts";

const Play = lazy(async () => (await import("../../panels/watch/Play.tsx")).Play);
const Counts = lazy(async () => (await import("../../panels/watch/Counts.tsx")).Counts);

const StandaloneChart = lazy(
  async () => (await import("../../panels/compare/StandaloneChart.tsx")).StandaloneChart,
);

const chartComponents: Record<ChartName, ComponentType> = {
  compare: () => <Compare />,
  chart: StandaloneChart,
  watch: Watch,
  play: Play,
  counts: Counts,
};

export interface FigurePlacement {
  /** URL of the full lab, if known. */
  base?: string;
  /** True if the figure is the whole page, as in an iframe. */
  isPage?: boolean;
  /** True if the full lab opens in this window. */
  opensInSameWindow?: boolean;
  /**
   * Slide mode: the figure fills its host with one `chart`, in a large font and with no toolbar,
   * and publishes its `lab`.
   */
  slide?: { chart: ReadonlySignal<ChartName>; lab: Signal<Lab | undefined> };
  /** Renders additional toolbar buttons. */
  renderActions?(lab: Lab): ComponentChildren;
}

export function FigureView({
  figure,
  base,
  isPage,
  opensInSameWindow,
  slide,
  renderActions,
}: FigurePlacement & { figure: Figure }) {
  const lab = figure.lab.value;
  const options = figure.options.value;
  const exercise = figure.exercise.value;
  const title = (exercise ?? lab?.validated.value?.experiment)?.title || "Regret Lab";
  const className = isPage ? "figure fills" : slide ? "figure presenting" : "figure";
  const Body = isPage ? "main" : "div";
  const Title = isPage ? "h1" : "b";
  return (
    <Frame className={className} state={figure.state} theme={options.theme}>
      <Body class="figure-frame">
        {slide || isChartOnly(options) ? (
          <Title class="unseen">{title}</Title>
        ) : (
          <div class="figure-bar">
            <Title class="figure-title">{title}</Title>
            {lab?.history.canUndo.value && !options.charts.includes("play") && (
              <IconButton icon="undo" label="Undo" onClick={() => lab.moveInHistory("undo")} />
            )}
            {lab && renderActions?.(lab)}
            {lab && base !== undefined && (
              <OpenInLab lab={lab} base={base} opensInSameWindow={opensInSameWindow} />
            )}
          </div>
        )}
        <div class="figure-scroller">
          {lab && figure.isDrawn.value ? (
            <OnScreenContext.Provider value={figure.isOnScreen.value}>
              <Panels lab={lab} options={options} base={base} slide={slide} />
            </OnScreenContext.Provider>
          ) : (
            (exercise?.render(base) ?? <Placeholder figure={figure} />)
          )}
        </div>
      </Body>
    </Frame>
  );
}

const isChart = (name: ChartName) => name === "compare" || name === "chart";
const isChartOnly = ({ charts }: FigureOptions) => charts.join() === "chart";

function Panels({
  lab,
  options,
  base,
  slide,
}: FigurePlacement & { lab: Lab; options: FigureOptions }) {
  const isPlanning = useIsPlanning(lab);
  const isEditable =
    !isPlanning && options.controls.some((control) => control !== "view" && control !== "truth");
  const chartNames = slide ? [slide.chart.value] : options.charts;
  const bodyRef = useRef<HTMLDivElement>(null);
  const editorColumns = useEditorColumns(bodyRef, slide?.chart.value);
  return (
    <LabScope lab={lab} site={base && base === getPageUrl() ? getSiteUrl() : base}>
      <ControlsContext.Provider value={options.controls}>
        <div
          ref={bodyRef}
          data-editor-columns={editorColumns}
          class={`figure-body${isEditable ? " editable" : isChartOnly(options) ? " alone" : ""}`}
        >
          <div class="figure-charts">
            {!chartNames.some(isChart) && <RunPrompt />}
            {chartNames.map((name) => {
              if (isPlanning && name === "compare") return <Plan key={name} />;
              const Panel = chartComponents[name];
              return slide && isChart(name) ? (
                <StandaloneChart
                  key={name}
                  hasHeading
                  hasOptions={options.controls.includes("view")}
                />
              ) : (
                <Panel key={name} />
              );
            })}
          </div>
          {isEditable && <Editor />}
        </div>
        <Notice />
      </ControlsContext.Provider>
    </LabScope>
  );
}

function Placeholder({ figure }: { figure: Figure }) {
  const errorMessage = figure.failure.value;
  return (
    <div class="figure-body cover">
      {errorMessage !== undefined && (
        <p class="notice bad" role="alert">
          This {figure.noun} cannot be opened. {errorMessage}
        </p>
      )}
      {figure.lab.value && !figure.isStarted.value && (
        <IconButton
          icon="play"
          label="Run the experiment"
          text
          primary
          onClick={() => (figure.isStarted.value = true)}
        />
      )}
    </div>
  );
}
