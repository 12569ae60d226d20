import { useId, useMemo, useState } from "preact/hooks";
import styles from "#generated/styles/export.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { downloadFile } from "../../ui/download.ts";
import { parseNumber } from "../../ui/parse.ts";
import { Select } from "../../ui/Select.tsx";
import { addStyles } from "../../ui/styles.ts";
import { Toggle } from "../../ui/Toggle.tsx";
import type { ExportFigure } from "../figure/figure.ts";
import { writers } from "./formats.ts";
import { fitPageHeight, layOutFigure } from "./layout.ts";
import { createExportFigure, type DisplayedChart } from "./on-page.ts";
import { type PageSetup, type Palette, palettes, pointsPerUnit, presets } from "./page-setup.ts";
import { toPng } from "./png.ts";
import { toSvg } from "./svg.ts";

addStyles(styles);

/** The form's values, with numbers as entered text. */
interface ExportForm extends Pick<PageSetup, "hasHeading" | "palette"> {
  preset: keyof typeof presets | "";
  unit: "cm" | "in";
  width: string;
  height: string;
  typeSize: string;
}

const formatLabels = { pdf: "PDF", svg: "SVG", png: "PNG", tex: "pgfplots" };

/** Each export starts from the previous settings, so that a paper's figures match. */
let lastForm: ExportForm | undefined;

function toPageSetup(form: ExportForm): PageSetup {
  const [width = 0, height = 0, typeSize = 0] = [form.width, form.height, form.typeSize].map(
    (text) => Number(parseNumber(text)),
  );
  const unitPoints = pointsPerUnit[form.unit];
  return { ...form, width: width * unitPoints, height: height * unitPoints, typeSize };
}

function withSize(form: ExportForm, { width, height }: PageSetup): ExportForm {
  const formatLength = (points: number, fallback: string) =>
    Number.isNaN(points)
      ? fallback
      : String(Number((points / pointsPerUnit[form.unit]).toFixed(2)));
  return {
    ...form,
    width: formatLength(width, form.width),
    height: formatLength(height, form.height),
  };
}

function withPreset(
  form: ExportForm,
  preset: ExportForm["preset"],
  figure: ExportFigure,
): ExportForm {
  if (!preset) return { ...form, preset };
  const pageSetup = fitPageHeight(figure, { ...presets[preset], palette: form.palette });
  const { hasHeading, typeSize } = pageSetup;
  return withSize({ ...form, preset, hasHeading, typeSize: String(typeSize) }, pageSetup);
}

const defaultForm: ExportForm = {
  preset: "column",
  unit: "cm",
  width: "",
  height: "",
  typeSize: "",
  hasHeading: false,
  palette: "light",
};

export function ExportDialog({ chart, onClose }: { chart: DisplayedChart; onClose(): void }) {
  const [figure] = useState(() => createExportFigure(chart));
  const [form, setForm] = useState(() => {
    const initialForm = lastForm ?? defaultForm;
    return withPreset(initialForm, initialForm.preset, figure);
  });
  const [isGrey, setGrey] = useState(false);
  const [saveError, setSaveError] = useState("");
  const id = useId();
  const preview = useMemo(() => {
    try {
      const layout = layOutFigure(figure, toPageSetup(form));
      return { layout, url: `data:image/svg+xml,${encodeURIComponent(toSvg(layout))}` };
    } catch (error) {
      return { errorMessage: getErrorMessage(error) };
    }
  }, [figure, form]);

  function updateForm(newForm: ExportForm) {
    lastForm = newForm;
    setForm(newForm);
    setSaveError("");
  }
  async function saveFigure(format: keyof typeof formatLabels) {
    if (!preview.layout) return;
    const { pageSetup } = preview.layout;
    const blob = await (format === "png"
      ? toPng(preview.layout)
      : writers[format](figure, pageSetup));
    downloadFile(blob, figure.title, format);
  }
  const renderNumberField = (key: "width" | "height" | "typeSize", label: string) => (
    <div class="field">
      <label for={id + key}>{label}</label>
      <input
        id={id + key}
        type="text"
        class="number"
        inputMode="decimal"
        value={form[key]}
        onInput={({ currentTarget }) =>
          updateForm({ ...form, preset: "", [key]: currentTarget.value })
        }
      />
    </div>
  );
  const renderMenu = (
    label: string,
    value: string,
    optionPairs: string[][],
    applyOption: (value: string) => ExportForm,
  ) => (
    <div class="field wide">
      <label for={id + label}>{label}</label>
      <Select
        id={id + label}
        label={label}
        value={value}
        options={optionPairs.map(([value = "", text = ""]) => ({ value, text }))}
        onChange={(value) => updateForm(applyOption(value))}
      />
    </div>
  );
  const listTitles = (entries: Record<string, { title: string }>) =>
    Object.entries(entries).map(([name, { title }]) => [name, title]);

  return (
    <Dialog title="Export this figure" wide onClose={onClose}>
      <div class="exporter">
        <div class="stack">
          {renderMenu("Size", form.preset, [...listTitles(presets), ["", "Your own"]], (preset) =>
            withPreset(form, preset as ExportForm["preset"], figure),
          )}
          {renderMenu(
            "Unit",
            form.unit,
            [
              ["cm", "Centimetres"],
              ["in", "Inches"],
            ],
            (unit) => withSize({ ...form, unit: unit as ExportForm["unit"] }, toPageSetup(form)),
          )}
          {renderNumberField("width", `Width (${form.unit})`)}
          {renderNumberField("height", `Height (${form.unit})`)}
          {renderNumberField("typeSize", "Type size (pt)")}
          {renderMenu("Palette", form.palette, listTitles(palettes), (palette) => ({
            ...form,
            palette: palette as Palette,
          }))}
          <div class="row">
            <Toggle
              label="Heading"
              isOn={form.hasHeading}
              onChange={(hasHeading) => {
                const newForm = { ...form, hasHeading };
                updateForm(
                  form.preset
                    ? withSize(
                        newForm,
                        fitPageHeight(figure, {
                          ...toPageSetup(newForm),
                          height: presets[form.preset].height,
                        }),
                      )
                    : newForm,
                );
              }}
            />
            <Toggle label="Preview in grey" isOn={isGrey} onChange={setGrey} />
          </div>
          <div class="row">
            {(Object.keys(formatLabels) as (keyof typeof formatLabels)[])
              .filter((format) => format !== "tex" || figure.plotData)
              .map((format) => (
                <button
                  key={format}
                  type="button"
                  class={format === "pdf" ? "primary" : undefined}
                  aria-label={`Download ${formatLabels[format]}`}
                  disabled={!preview.layout}
                  onClick={() =>
                    saveFigure(format).catch((error) =>
                      setSaveError(`It was not saved: ${getErrorMessage(error)}.`),
                    )
                  }
                >
                  {formatLabels[format]}
                </button>
              ))}
          </div>
          <p class="message" role="alert">
            {preview.errorMessage ?? saveError}
          </p>
        </div>
        <div class="proof">
          {preview.layout && (
            <img
              src={preview.url}
              alt="A preview of the figure"
              class={isGrey ? "grey" : undefined}
            />
          )}
        </div>
      </div>
    </Dialog>
  );
}
