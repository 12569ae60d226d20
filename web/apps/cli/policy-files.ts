// Implements --policy, and --python when combined with it.

import { basename } from "node:path";
import type { Engine } from "../../engine/engine.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { checkCodeSize, formatFileError, readCode } from "../../engine/homework/submission.ts";
import { DocumentError } from "../../engine/util/errors.ts";
import { asArray, asRecord } from "../../engine/util/json-access.ts";
import type { WorkerFactory } from "../../engine/workers/worker-client.ts";
import { readBytes } from "./files.ts";
import { UsageError } from "./usage-error.ts";

export type PolicyFile = Awaited<ReturnType<typeof readPolicyFile>>;

export async function readPolicyFile(path: string) {
  try {
    return { path, ...readCode(path, await readBytes(path, checkCodeSize)) };
  } catch (error) {
    throw error instanceof DocumentError
      ? new UsageError(`${formatFileError(path, error)}.`)
      : error;
  }
}

export async function createSpawn(
  spawnWorker: WorkerFactory,
  policyFiles: PolicyFile[],
  pythonExecutable?: string,
): Promise<WorkerFactory> {
  if (pythonExecutable === undefined) return spawnWorker;
  if (!policyFiles.some(({ language }) => language === "python")) {
    throw new UsageError(
      "--python runs only a .py file that --policy names. Code in a document or link stays in the sandbox.",
    );
  }
  return (await import("./local-python.ts")).withLocalPython(
    spawnWorker,
    pythonExecutable,
    policyFiles,
  );
}

/** Returns the parsed `documentText` if it is valid JSON and has no policies. */
function parseIfNoPolicies(documentText: string): object | undefined {
  try {
    const parsedDocument = JSON.parse(documentText);
    return (parsedDocument.policies?.length ?? 0) === 0
      ? { ...parsedDocument, policies: [] }
      : undefined;
  } catch {
    return undefined;
  }
}

/** Appends a custom policy for each of `policyFiles`, labelled with the file's name. */
export function withPolicyFiles(
  engine: Engine,
  source: string | ValidatedExperiment,
  policyFiles: PolicyFile[],
): ValidatedExperiment {
  const validateSource = () => (typeof source === "string" ? engine.check(source) : source);
  if (policyFiles.length === 0) return validateSource();
  const experiment =
    (typeof source === "string" && parseIfNoPolicies(source)) || validateSource().experiment;
  const filePolicies = policyFiles.map(({ path, ...code }) => ({
    kind: "custom",
    label: basename(path),
    ...code,
  }));
  return engine.check({
    ...experiment,
    policies: [...asArray(asRecord(experiment).policies), ...filePolicies],
  });
}
