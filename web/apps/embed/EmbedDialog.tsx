import { useMemo, useState } from "preact/hooks";
import {
  type ChartName,
  chartNames,
  controlNames,
  defaultOptions,
  type FigureOptions,
} from "../../engine/link/options.ts";
import { isLocalAddress } from "../../engine/link/public-address.ts";
import { createElementSnippet, createIframeSnippet } from "../../panels/share/markup.ts";
import { getPageUrl, PublicAddress, shareBaseUrl } from "../../panels/share/PublicAddress.tsx";
import { SavePage } from "../../panels/share/SavePage.tsx";
import { useLink } from "../../panels/share/use-link.ts";
import { supportsCounts } from "../../panels/watch/Counts.tsx";
import { supportsPlay } from "../../panels/watch/Play.tsx";
import { CopyField } from "../../ui/CopyField.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Select } from "../../ui/Select.tsx";
import { Toggle } from "../../ui/Toggle.tsx";
import { EmbedPreview, type PreviewState } from "./EmbedPreview.tsx";
import { removePlays, restoreLessonCode } from "./for-students.ts";

const embedMethods = {
  iframe: [
    "Iframe",
    "Paste it into the page's HTML. It needs only a site that allows iframes; in Moodle, use a Page.",
  ],
  element: [
    "Script tag",
    "For pages that allow scripts. It fits its content, and many figures share one set of workers.",
  ],
  file: [
    "Self-contained page",
    "One HTML file that works offline. Upload it or send it; it needs no public address.",
  ],
};
type EmbedMethod = keyof typeof embedMethods;

interface Props extends PreviewState {
  initial?: FigureOptions;
  /** The figure as the lesson defines it, before the reader solved it. */
  lesson?: Parameters<typeof restoreLessonCode>[1];
  onClose(): void;
}

export function EmbedDialog({ initial = defaultOptions, lesson, onClose, ...currentState }: Props) {
  const [unsolvedExperiment] = useState(() =>
    lesson ? restoreLessonCode(currentState.experiment, lesson) : currentState.experiment,
  );
  // The preview is initialised from `initialState`, and `previewState` tracks its later changes.
  const [initialState, setInitialState] = useState({
    experiment: removePlays(unsolvedExperiment, initial),
    view: currentState.view,
    options: initial,
    includesUserCode: false,
  });
  const [previewState, setPreviewState] = useState<PreviewState>({
    experiment: initialState.experiment,
    view: initialState.view,
  });
  const { options } = initialState;
  const { view } = previewState;
  const experiment = useMemo(
    () => removePlays(previewState.experiment, options),
    [previewState.experiment, options],
  );
  const [embedMethod, setEmbedMethod] = useState<EmbedMethod>("iframe");
  const [isPhoneWidth, setPhoneWidth] = useState(false);
  const [heightPx, setHeightPx] = useState(600);
  const link = useLink(shareBaseUrl.value, experiment, view, embedMethod !== "element");
  function restartPreview(changes: Partial<typeof initialState>) {
    const mergedState = { ...initialState, ...previewState, ...changes };
    const newState = {
      ...mergedState,
      experiment: removePlays(mergedState.experiment, mergedState.options),
    };
    setInitialState(newState);
    setPreviewState({ experiment: newState.experiment, view: newState.view });
  }
  function updateOptions(changes: Partial<FigureOptions>) {
    const hidesGroundTruth =
      options.controls.includes("truth") && changes.controls?.includes("truth") === false;
    restartPreview({
      options: { ...options, ...changes },
      view: hidesGroundTruth ? { ...view, truth: false } : view,
    });
  }
  const isSupported: Record<ChartName, boolean> = {
    compare: true,
    chart: true,
    watch: true,
    play: supportsPlay(experiment),
    counts: supportsCounts(experiment),
  };
  const createSnippet = (url: string) =>
    embedMethod === "iframe"
      ? createIframeSnippet(
          url,
          options,
          experiment.title || "Regret Lab figure",
          options.charts.includes("chart") ? 400 : heightPx,
        )
      : createElementSnippet(url, options);

  return (
    <Dialog title="Embed this experiment" wide onClose={onClose}>
      <div class="embedder">
        <div class="stack">
          <Choices
            legend="Show"
            names={chartNames}
            isOffered={(name) => isSupported[name]}
            selected={options.charts}
            onChange={(charts) =>
              updateOptions({ charts: normaliseChartSelection(charts, options.charts) })
            }
          />
          <Choices
            legend="Students may change"
            names={controlNames}
            selected={options.controls}
            onChange={(controls) => updateOptions({ controls })}
          />
          {unsolvedExperiment !== currentState.experiment && (
            <Toggle
              label="Include my code"
              isOn={initialState.includesUserCode}
              onChange={(includesUserCode) =>
                restartPreview({
                  includesUserCode,
                  experiment: includesUserCode ? currentState.experiment : unsolvedExperiment,
                })
              }
            />
          )}
          <div class="row spread">
            <Toggle
              label="Start by itself"
              isOn={options.start === "auto"}
              onChange={(isOn) => updateOptions({ start: isOn ? "auto" : "click" })}
            />
            <Select
              label="Theme"
              value={options.theme}
              options={[
                { value: "auto", text: "Reader's theme" },
                { value: "light", text: "Light" },
                { value: "dark", text: "Dark" },
              ]}
              onChange={(theme) => updateOptions({ theme: theme as FigureOptions["theme"] })}
            />
          </div>
          <Select
            label="How to embed it"
            value={embedMethod}
            options={Object.entries(embedMethods).map(([value, [text = ""]]) => ({ value, text }))}
            onChange={(newValue) => setEmbedMethod(newValue as EmbedMethod)}
          />
          <p class="muted">{embedMethods[embedMethod][1]}</p>
          {embedMethod === "file" ? (
            <SavePage content={{ experiment, view, options }} label="Download the page" primary />
          ) : (
            <>
              {link && "error" in link && <p class="notice bad">{link.error}</p>}
              {link && "url" in link && (
                <CopyField
                  label="Snippet"
                  action="Copy snippet"
                  text={createSnippet(link.url)}
                  rows={4}
                />
              )}
              <PublicAddress />
              {(isLocalAddress(getPageUrl()) || (link && "error" in link)) && (
                <SavePage content={{ experiment, view, options }} />
              )}
            </>
          )}
        </div>
        <div class="stack preview">
          <div class="row spread">
            <p>
              <b>Preview.</b> <span class="muted">What you change here is embedded.</span>
            </p>
            <Toggle label="Phone width" isOn={isPhoneWidth} onChange={setPhoneWidth} />
          </div>
          <div style={{ width: isPhoneWidth ? "min(340px, 100%)" : "100%", marginInline: "auto" }}>
            <EmbedPreview
              initialState={initialState}
              onChange={setPreviewState}
              onHeight={isPhoneWidth ? undefined : setHeightPx}
            />
          </div>
        </div>
      </div>
    </Dialog>
  );
}

/** Enforces that at least one chart is selected, and that "chart" excludes all others. */
function normaliseChartSelection(
  selectedCharts: ChartName[],
  previousCharts: ChartName[],
): ChartName[] {
  if (selectedCharts.length === 0) return previousCharts;
  if (!selectedCharts.includes("chart")) return selectedCharts;
  return previousCharts.includes("chart")
    ? selectedCharts.filter((name) => name !== "chart")
    : ["chart"];
}

interface ChoicesProps<T extends string> {
  legend: string;
  names: Record<T, string>;
  isOffered?(name: T): boolean;
  selected: T[];
  onChange(selected: T[]): void;
}

function Choices<T extends string>({
  legend,
  names,
  isOffered = () => true,
  selected,
  onChange,
}: ChoicesProps<T>) {
  const offeredNames = (Object.keys(names) as T[]).filter(isOffered);
  return (
    <fieldset class="choices">
      <legend>{legend}</legend>
      {offeredNames.map((name) => (
        <Toggle
          key={name}
          label={names[name]}
          isOn={selected.includes(name)}
          onChange={(isOn) =>
            onChange(
              offeredNames.filter((candidate) =>
                candidate === name ? isOn : selected.includes(candidate),
              ),
            )
          }
        />
      ))}
    </fieldset>
  );
}
