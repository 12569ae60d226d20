import { existsSync, readFileSync, statSync } from "node:fs";
import type { Engine } from "../../engine/engine.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { DocumentError } from "../../engine/util/errors.ts";
import { parsePath } from "../../engine/util/path.ts";
import { findSyntaxError, findValueOffset } from "../lessons/figure-block.ts";
import { getLineNumber } from "../lessons/front-matter.ts";
import { checkLessons } from "./course.ts";
import { printLine } from "./files.ts";
import { sanitiseText } from "./terminal.ts";
import { InputError } from "./usage-error.ts";

/** Runs `regret-lab check`. `openExperiment` reads `input` as an experiment, as `run` does. */
export async function checkInput(
  input: string,
  engine: Engine,
  openExperiment: () => Promise<ValidatedExperiment>,
) {
  const fileStatus = existsSync(input) ? statSync(input) : undefined;
  const jsonText =
    fileStatus?.isFile() && /\.json$/i.test(input)
      ? readFileSync(input, "utf8").replace(/^\ufeff/, "")
      : "";
  if (fileStatus?.isDirectory() || /\.(md|markdown)$/i.test(input) || /"checks"\s*:/.test(jsonText))
    return checkLessons(input, engine);

  const { labels, diagnostics } = await openExperiment().catch((error) => {
    if (!jsonText || !(error instanceof DocumentError)) throw error;
    const offset =
      findSyntaxError(jsonText)?.offset ?? findValueOffset(jsonText, parsePath(error.path));
    throw new InputError(`${input}:${getLineNumber(jsonText, offset)}: ${error.message}`);
  });
  for (const [index, { warning }] of diagnostics.entries())
    if (warning) console.error(sanitiseText(`${labels[index]}: ${warning}`));
  const policyCountText = labels.length === 1 ? "1 policy" : `${labels.length} policies`;
  await printLine(
    sanitiseText(`${fileStatus ? input : "The experiment"}: valid, with ${policyCountText}.`),
  );
}
