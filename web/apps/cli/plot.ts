// `regret-lab plot`: draws a chart of the Compare panel with the same code as the page.

import { extname } from "node:path";
import { writers } from "../../charts/export/formats.ts";
import { fitPageHeight } from "../../charts/export/layout.ts";
import {
  type PageSetup,
  type Palette,
  palettes,
  parseSize,
  presets,
  SizeError,
  validatePageSetup,
} from "../../charts/export/page-setup.ts";
import type { Engine } from "../../engine/engine.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { defaultView, getReferenceIndex, readView, type View } from "../../engine/link/view.ts";
import { asRecord } from "../../engine/util/json-access.ts";
import { createViewFigure } from "../../panels/compare/figure.ts";
import { getDisplayLabels } from "../../state/labels.ts";
import { checkWritable, printLine, writeFileAtomically } from "./files.ts";
import type { Options } from "./table-options.ts";
import { createProgressBar, sanitiseText } from "./terminal.ts";
import { UsageError } from "./usage-error.ts";

function parseChoice<Name extends string>(
  optionName: string,
  value: string,
  choices: Name[],
): Name {
  const matchingChoice = choices.find((name) => name === value);
  if (matchingChoice) return matchingChoice;
  throw new UsageError(`--${optionName} must be ${choices.join(", ")}, not "${value}".`);
}

function parsePageSetup({ size = "column", type, heading, palette = "light" }: Options): PageSetup {
  const preset = Object.entries(presets).find(([name]) => name === size)?.[1];
  const dimensions = preset ?? parseSize(size);
  if (!dimensions) {
    throw new UsageError(
      `--size must be like 8.5x6cm or 3.3x2.4in, or one of ${Object.keys(presets).join(", ")}; not "${size}".`,
    );
  }
  // Take the font size and heading from the widest preset that fits.
  const closestPreset = Object.values(presets)
    .filter(({ width }) => width <= dimensions.width + 1)
    .at(-1);
  const { typeSize, hasHeading } = closestPreset ?? presets.column;
  return {
    ...dimensions,
    typeSize: type === undefined ? typeSize : Number(type.replace(/pt$/, "")),
    hasHeading:
      heading === undefined ? hasHeading : parseChoice("heading", heading, ["on", "off"]) === "on",
    palette: parseChoice("palette", palette, Object.keys(palettes) as Palette[]),
  };
}

/** Parses a list such as "chart=box,logX=true". */
function parseViewChanges(listText = ""): Partial<View> {
  const changes = listText
    .split(",")
    .filter(Boolean)
    .map((item) => {
      const [key = "", valueText = "true"] = item.split("=").map((part) => part.trim());
      const value = /^(true|false|-?\d+)$/.test(valueText) ? JSON.parse(valueText) : valueText;
      if (asRecord(readView({ [key]: value }))[key] === value) return [key, value];
      throw new UsageError(
        `--view has "${item}". It takes KEY=VALUE, as in chart=box,logX=true; the keys are ${Object.keys(defaultView).join(", ")}.`,
      );
    });
  return Object.fromEntries(changes);
}

const rethrowAsUsageError = (error: unknown) => {
  throw error instanceof SizeError ? new UsageError(error.message) : error;
};

/** Validates every option before running the experiment. */
export async function plotExperiment(
  openExperiment: () => Promise<{ engine: Engine; validated: ValidatedExperiment; view?: View }>,
  options: Options,
): Promise<void> {
  const { out, size } = options;
  if (!out) throw new UsageError("plot needs --out, such as --out figure.pdf.");
  const writeFigure = Object.entries(writers).find(
    ([name]) => `.${name}` === extname(out).toLowerCase(),
  )?.[1];
  if (!writeFigure)
    throw new UsageError(`--out must end in .svg, .pdf, .tex or .csv, unlike "${out}".`);
  const pageSetup = parsePageSetup(options);
  const viewChanges = parseViewChanges(options.view);
  await Promise.resolve(pageSetup).then(validatePageSetup).catch(rethrowAsUsageError);
  await checkWritable(out);

  const { engine, validated, view: documentView = defaultView } = await openExperiment();
  const view = { ...documentView, ...viewChanges };
  const progressBar = createProgressBar(process.stderr);
  const results = await engine.runComparison(
    { ...validated, labels: getDisplayLabels(validated.experiment, validated.formLabels) },
    {
      measures: "all",
      reference: getReferenceIndex(view, validated.labels.length),
      onProgress: progressBar.show,
    },
  );
  progressBar.clear();
  engine.pool.close();
  const failedPolicy = results.policies.find(({ error }) => error);
  if (failedPolicy)
    throw new Error(`${failedPolicy.label} stopped, so nothing was written: ${failedPolicy.error}`);

  const figure = createViewFigure(results, view, engine.runDistribution);
  const hasExplicitSize = size !== undefined && parseSize(size) !== undefined;
  const outputBlob = await writeFigure(
    figure,
    hasExplicitSize ? pageSetup : fitPageHeight(figure, pageSetup),
  ).catch(rethrowAsUsageError);
  await writeFileAtomically(out, new Uint8Array(await outputBlob.arrayBuffer()));
  await printLine(sanitiseText(`Wrote ${out}.`));
}
