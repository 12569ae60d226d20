import { existsSync } from "node:fs";
import { Engine } from "../../engine/engine.ts";
import { checkFileSize, decodeFile } from "../../engine/experiment/document-file.ts";
import type { RecordingOptions } from "../../engine/experiment/job.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { makeLink, readLink, safeLinkLength } from "../../engine/link/link.ts";
import {
  defaultAddress,
  isLocalAddress,
  parseWebAddress,
} from "../../engine/link/public-address.ts";
import { isAssignment, readSavedFile } from "../../engine/link/saved-file.ts";
import type { View } from "../../engine/link/view.ts";
import { toCsv } from "../../engine/report/csv.ts";
import type { Report } from "../../engine/report/report.ts";
import { checkDataSize, decodeTableFile } from "../../engine/tables/data-file.ts";
import { getDefaultWorkerCount, spawnWorker } from "../../engine/workers/spawn-node.ts";
import { validateWithData } from "./data.ts";
import { printLine, readBytes, writeStandardOutput } from "./files.ts";
import { createSpawn, type PolicyFile, readPolicyFile, withPolicyFiles } from "./policy-files.ts";
import { writeSite } from "./site.ts";
import { dataOptions, type Options, parseImportOptions } from "./table-options.ts";
import {
  createProgressBar,
  describeEstimates,
  formatReportTable,
  sanitiseText,
  toTerminalSafeJson,
} from "./terminal.ts";
import { UsageError } from "./usage-error.ts";

interface Command {
  input: string;
  /** Description of the second positional argument, if there is one. */
  secondInput?: string;
  options: string[];
  run(input: string, options: Options, secondInput: string): Promise<void>;
}

export const maxWorkers = 64;

const reportFormatters = new Map<string, (report: Report) => Iterable<string>>([
  ["table", (report) => [formatReportTable(report)]],
  ["json", (report) => [`${toTerminalSafeJson(report)}\n`]],
  ["csv", toCsv],
]);

async function readDocument(input: string): Promise<{ document: string; view?: View }> {
  if (/^(https?|file):\/\/|^#|#e=/.test(input) && !existsSync(input)) return readLink(input);
  return readSavedFile(decodeFile(await readBytes(input, checkFileSize)));
}

/**
 * Reads the experiment from `input`. A table given without --data is `input` itself, and all other
 * settings take their defaults.
 */
async function readInput(
  engine: Engine,
  input: string,
  options: Options,
  policyFiles: PolicyFile[],
): Promise<{ validated: ValidatedExperiment; view?: View }> {
  if (!dataOptions.some((name) => name in options) && !/\.([ct]sv|xlsx?)$/i.test(input)) {
    const { document, view } = await readDocument(input);
    return { validated: withPolicyFiles(engine, document, policyFiles), view };
  }
  const { document, view } = options.data ? await readDocument(input) : { document: "{}" };
  const importOptions = parseImportOptions(options);
  const tableSource = await decodeTableFile(await readBytes(options.data ?? input, checkDataSize));
  const validatedExperiment = await validateWithData(engine, document, tableSource, importOptions);
  return { validated: withPolicyFiles(engine, validatedExperiment, policyFiles), view };
}

function parseRecordingOptions(
  { measures = "totals", reference }: Options,
  labels: string[],
): RecordingOptions {
  if (measures !== "regret" && measures !== "totals" && measures !== "all") {
    throw new UsageError(`--measures must be regret, totals or all, not "${measures}".`);
  }
  if (reference === undefined) return { measures };
  const labelIndex = labels.indexOf(reference);
  const policyIndex =
    labelIndex >= 0 ? labelIndex : labels.findIndex((_, index) => String(index) === reference);
  if (policyIndex < 0) {
    throw new UsageError(
      `--reference must be a policy's label, or its number from 0 to ${labels.length - 1}, not "${reference}".`,
    );
  }
  return { measures, reference: policyIndex };
}

function parseWorkerCount(options: Options): number {
  const workerCount = Number(options.workers ?? Math.min(getDefaultWorkerCount(), maxWorkers));
  if (!Number.isInteger(workerCount) || workerCount < 1 || workerCount > maxWorkers) {
    throw new UsageError(
      `--workers must be a whole number from 1 to ${maxWorkers}, not "${options.workers}".`,
    );
  }
  return workerCount;
}

async function openExperiment(
  input: string,
  options: Options,
  workerCount = parseWorkerCount(options),
) {
  const policyFiles = await Promise.all((options.policy?.split("\0") ?? []).map(readPolicyFile));
  const engine = await Engine.start(
    await createSpawn(spawnWorker, policyFiles, options.python),
    workerCount,
  );
  return { engine, ...(await readInput(engine, input, options, policyFiles)) };
}

async function runCommand(input: string, options: Options): Promise<void> {
  const formatReport = reportFormatters.get(options.format ?? "table");
  if (!formatReport)
    throw new UsageError(`--format must be table, json or csv, not "${options.format}".`);
  const { engine, validated } = await openExperiment(input, options);
  const progressBar = createProgressBar(process.stderr);
  const report = await engine.run(validated, {
    onProgress: progressBar.show,
    ...parseRecordingOptions(options, validated.labels),
  });
  progressBar.clear();
  engine.pool.close();
  for (const chunk of formatReport(report)) await writeStandardOutput(chunk);
  // The table format already includes this note.
  if (formatReport !== reportFormatters.get("table"))
    for (const note of describeEstimates(report)) console.error(note);
  for (const { label, error } of report.policies) {
    if (error === undefined) continue;
    console.error(sanitiseText(`regret-lab: ${label} stopped: ${error}`));
    process.exitCode = 1;
  }
}

function parseBaseUrl(baseUrl: string): string {
  const url =
    baseUrl.startsWith("file:") && URL.canParse(baseUrl)
      ? new URL(baseUrl).href
      : parseWebAddress(baseUrl);
  if (url) return url;
  throw new UsageError(
    `--base must be the address of a Regret Lab page, such as https://example.org/lab/, not "${baseUrl}".`,
  );
}

async function createLinkUrl(baseUrl: string, input: string, options: Options): Promise<string> {
  const documentText = /\.json$/i.test(input) ? (await readDocument(input)).document : "";
  if (isAssignment(documentText))
    return (await import("./mark.ts")).createExerciseLink(baseUrl, documentText);
  const { validated, view } = await openExperiment(input, options, 0);
  return makeLink(baseUrl, validated.experiment, view);
}

async function runLinkCommand(input: string, options: Options): Promise<void> {
  const baseUrl = parseBaseUrl(options.base ?? defaultAddress);
  const url = await createLinkUrl(baseUrl, input, options);
  await printLine(url);
  if (isLocalAddress(baseUrl) && process.stderr.isTTY)
    console.error(
      "This link opens only on this computer. For students, add --base with a public address.",
    );
  if (url.length > safeLinkLength) {
    console.error(`This link has ${url.length} characters. Chat and mail programs may cut it.`);
  }
}

async function runPlotCommand(input: string, options: Options): Promise<void> {
  await (await import("./plot.ts")).plotExperiment(() => openExperiment(input, options), options);
}

async function checkCommand(input: string, options: Options): Promise<void> {
  const engine = await Engine.start(spawnWorker, parseWorkerCount(options));
  const openExperiment = async () => (await readInput(engine, input, options, [])).validated;
  await (await import("./check.ts")).checkInput(input, engine, openExperiment);
}

export const commands = new Map<string, Command>([
  [
    "run",
    {
      input: "file or link",
      options: ["workers", "format", "measures", "reference", "policy", "python", ...dataOptions],
      run: runCommand,
    },
  ],
  ["link", { input: "file", options: ["base", "policy", ...dataOptions], run: runLinkCommand }],
  [
    "plot",
    {
      input: "file or link",
      options: [
        "out",
        "size",
        "type",
        "heading",
        "palette",
        "view",
        "workers",
        "policy",
        "python",
        ...dataOptions,
      ],
      run: runPlotCommand,
    },
  ],
  [
    "mark",
    {
      input: "assignment",
      secondInput: "directory or zip file",
      options: ["workers", "python", "gradebook", "column", "format"],
      run: async (assignmentPath, options, exportPath) =>
        (await import("./mark.ts")).markSubmissions(
          assignmentPath,
          exportPath,
          parseWorkerCount(options),
          options,
        ),
    },
  ],
  [
    "check",
    { input: "file, directory or link", options: ["workers", ...dataOptions], run: checkCommand },
  ],
  [
    "site",
    {
      input: "directory",
      options: ["base", "lessons"],
      run: (directory, { base, lessons }) =>
        writeSite(directory, { base: base && parseBaseUrl(base), lessons }),
    },
  ],
]);
