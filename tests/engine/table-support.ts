import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "../../wasm/process.ts";
import { assignRoles, readLayout, readTable } from "../../web/engine/tables/import-table.ts";
import { TableQuestion } from "../../web/engine/tables/options.ts";
import { purposes } from "../../web/families/registry.ts";

export const getTablePath = (tableName) =>
  join(repositoryRoot, "tests", "data", "tables", `${tableName}.csv`);
export const readTableFile = (tableName) => readFileSync(getTablePath(tableName), "utf8");

/**
 * Runs the import steps that the page and the command line share. The default purpose is "rewards".
 */
export async function importTable(source, options = {}, previousEnvironment = { kind: "" }) {
  const layout = await readLayout(source, options);
  const purpose = purposes[options.purpose ?? layout.inferredPurpose ?? "rewards"];
  const table = await readTable(assignRoles(layout, purpose, options), previousEnvironment.kind);
  return { purpose, table };
}

export async function importEnvironment(source, options, previousEnvironment = { kind: "" }) {
  const { purpose, table } = await importTable(source, options, previousEnvironment);
  return JSON.parse(JSON.stringify(purpose.createEnvironment(table, previousEnvironment)));
}

/** Each arm's name, count and mean, as the preview shows them. */
export async function importArms(source, options) {
  const { purpose, table } = await importTable(source, options);
  return purpose.summarise(table).arms.map(({ name, count, mean }) => [name, count, mean]);
}

/** Fails unless reading the table raises a question. */
export async function getQuestion(source, options) {
  const result = await importArms(source, options).catch((error) => error);
  assert.ok(result instanceof TableQuestion, `expected a question, and got ${result}`);
  return result;
}

/** Returns the options of the first answer whose label starts with `labelPrefix`. */
export function getAnswer({ answers }, labelPrefix) {
  const answer = answers.find((candidate) => candidate.label.startsWith(labelPrefix));
  assert.ok(
    answer,
    `"${labelPrefix}" is not among ${answers.map((candidate) => candidate.label).join("; ")}`,
  );
  return answer.options;
}
