// Extracts `Policy` and the statements that it depends on from a Jupyter notebook. Every run
// evaluates the code again, so the notebook's own experiments and plots must be excluded.

import type { Tree } from "@lezer/common";
import { parser } from "@lezer/python";
import { DocumentError, getErrorMessage } from "../../../engine/util/errors.ts";
import { asRecord } from "../../../engine/util/json-access.ts";
import { collectNames, listChildren, listImportBindings, NameUsage } from "./python-names.ts";

/** Both fields are 1-based, and `cell` counts cells of every type. */
export interface CellLine {
  cell: number;
  line: number;
}

interface Statement extends CellLine {
  text: string;
  usage: NameUsage;
  kind: "import" | "definition" | "invalid" | "other";
}

const maxCodeLength = 500_000;
const pythonCellMagicPattern = /^(time|timeit|capture|prun|writefile|file)$/;

/** Replaces IPython's `%magic`, `!command` and `name?` lines, and preserves line numbers. */
function removeMagics(source: string): string {
  const [, cellMagic] = /^\s*%%(\w+)/.exec(source) ?? [];
  if (cellMagic && !pythonCellMagicPattern.test(cellMagic)) return "";
  return source.replace(
    /^([ \t]*)(?:%%?[a-z]\w*(?:[ \t].*)?|![^=\n].*|[\w.]+\?\??)$/gm,
    (line, indent: string, offset: number) => {
      // An indented line within brackets is a continuation, such as `%k`.
      const precedingText = source.slice(0, offset);
      if (!indent) return "";
      return precedingText.split(/[([{]/).length > precedingText.split(/[)\]}]/).length
        ? line
        : `${indent}pass`;
    },
  );
}

/** Returns the source of each cell, or an empty string for a non-code cell. */
function readCells(text: string): string[] {
  let notebook: { cells?: unknown };
  try {
    notebook = asRecord(JSON.parse(text));
  } catch (error) {
    throw new DocumentError("", `is not a valid notebook: ${getErrorMessage(error)}`);
  }
  if (!Array.isArray(notebook.cells))
    throw new DocumentError("", "is not a notebook of format 4: it has no list of cells");
  const cellSources = notebook.cells.map((cell) =>
    cell?.cell_type === "code" ? [cell.source].flat().join("").replace(/\r\n?/g, "\n") : "",
  );
  if (cellSources.join("").length > maxCodeLength)
    throw new DocumentError("", `has more than the limit of ${maxCodeLength} characters of code`);
  return cellSources;
}

function hasSyntaxError(tree: Tree): boolean {
  const cursor = tree.cursor();
  while (cursor.next()) if (cursor.type.isError) return true;
  return false;
}

/** A cell with a syntax error is one statement, since its boundaries are not known. */
function parseCell(source: string, cellNumber: number): Statement[] {
  // IPython removes the indentation of a cell's first line from all of its lines.
  const indent = /^(?:[ \t]*\n)*([ \t]*)/.exec(source)?.[1] ?? "";
  const code = `${removeMagics(source).replace(new RegExp(`^${indent}`, "gm"), "")}\n`;
  const tree = parser.parse(code);
  const isValid = !hasSyntaxError(tree);
  const nodes = listChildren(tree.topNode).flatMap((node) =>
    node.name === "StatementGroup" ? listChildren(node) : node,
  );
  let [lineNumber, offset] = [1, 0];
  return (isValid ? nodes : [tree.topNode]).map((node) => {
    const usage = new NameUsage();
    collectNames(node, code, usage);
    const startOffset = isValid ? node.from : 0;
    lineNumber += code.slice(offset, startOffset).split("\n").length - 1;
    offset = startOffset;
    const isDefinition = /Definition$|^DecoratedStatement$/.test(node.name);
    const validKind =
      node.name === "ImportStatement" ? "import" : isDefinition ? "definition" : "other";
    const text = code.slice(startOffset, node.to).trimEnd();
    return {
      cell: cellNumber,
      line: lineNumber,
      text,
      usage,
      kind: isValid ? validKind : "invalid",
    };
  });
}

const hasAnyName = (names: Iterable<string>, nameSet: Set<string>) =>
  [...names].some((name) => nameSet.has(name));

/**
 * Removes earlier definitions of `Policy`, invalid cells that a later cell replaces, and uses of
 * `Policy`.
 */
function removeDraftsAndExperiments(statements: Statement[]): Statement[] {
  const isPolicyClass = ({ text }: Statement) =>
    /^class\s+Policy\b(?!\s*\([^)]*\bPolicy\b)/m.test(text);
  const lastPolicy = statements.filter(isPolicyClass).at(-1);
  const dependentNames = new Set(["Policy"]);
  return statements.filter((statement, index) => {
    const { usage, kind } = statement;
    const getLaterStatements = () => statements.slice(index + 1);
    // An import of Policy after its class reads back what `%%writefile` wrote.
    if (usage.binds.has("Policy") && lastPolicy && statement !== lastPolicy)
      return kind !== "import" && !getLaterStatements().includes(lastPolicy);
    if (usage.binds.has("Policy") || usage.mutates.has("Policy")) return true;
    if (
      kind === "invalid" &&
      getLaterStatements().some((laterStatement) =>
        hasAnyName(laterStatement.usage.binds, usage.binds),
      )
    )
      return false;
    if (!hasAnyName(usage.reads, dependentNames)) return true;
    if (kind !== "definition") return false;
    for (const name of usage.binds) dependentNames.add(name);
    return true;
  });
}

/** `import a, b` becomes two statements, so that an unused import can be omitted. */
function splitImport(statement: Statement): Statement[] {
  if (statement.kind !== "import" || !/^import\b/.test(statement.text)) return [statement];
  const importClauses = statement.text.replace(/^import|\\\n/g, " ").split(",");
  return importClauses.map((importClause) => {
    const text = `import ${importClause.trim()}`;
    const usage = new NameUsage();
    for (const name of listImportBindings(text)) usage.binds.add(name);
    return { ...statement, text, usage };
  });
}

/**
 * Filters `statements`, which bind or mutate `name`, to those up to `policyCellNumber` or the cell
 * of the first binding, whichever is later.
 */
function selectEffectiveStatements(
  name: string,
  statements: Statement[],
  policyCellNumber: number,
): Statement[] {
  if (name === "Policy" || name === "*") return statements;
  const firstCellNumber = statements.find(({ usage }) => usage.binds.has(name))?.cell ?? Infinity;
  // `import a.b` adds a submodule, and does not change the value of `a`.
  return statements.filter(
    ({ cell, text }) =>
      cell <= Math.max(policyCellNumber, firstCellNumber) || /^import \w+\.\S+$/.test(text),
  );
}

/**
 * The names of `startOffset a import *` are known only at run time. So a missing module raises its error
 * after the last statement, and only if a name that the code reads is still undefined.
 */
function deferStarImportErrors(statements: Statement[]): Statement[] {
  const starImports = statements.filter(
    ({ kind, usage }) => kind === "import" && usage.binds.has("*"),
  );
  const [firstStarImport] = starImports;
  if (!firstStarImport) return statements;
  const boundNames = new Set(statements.flatMap(({ usage }) => [...usage.binds]));
  const readNames = new Set(statements.flatMap(({ usage }) => [...usage.reads]));
  const freeNamesJson = JSON.stringify([...readNames].filter((name) => !boundNames.has(name)));
  const exceptClause = "except ModuleNotFoundError as _error: _import_error = _error";
  const undefinedNamesExpression = `set(${freeNamesJson}) - set(globals()) - set(dir(__import__("builtins")))`;
  return [
    ...statements.map((statement) =>
      starImports.includes(statement)
        ? { ...statement, text: `try: ${statement.text}\n${exceptClause}` }
        : statement,
    ),
    {
      ...firstStarImport,
      text: `if "_import_error" in globals() and ${undefinedNamesExpression}: raise _import_error`,
    },
  ];
}

/** Returns the statements that bind or mutate `Policy` or a name that it reads, transitively. */
function selectDependencies(statements: Statement[]): Statement[] {
  const statementsByName = new Map<string, Statement[]>();
  const effectsByFunction = new Map<string, Set<string>>();
  const importedNames = new Set<string>();
  for (const statement of statements) {
    const { reads, binds, mutates, mutatesWhenCalled } = statement.usage;
    const calledNames = statement.kind === "other" ? [...reads] : [];
    const callMutatedNames = calledNames.flatMap((name) => [
      ...(effectsByFunction.get(name) ?? []),
    ]);
    // A call such as `np.mean(regrets)` does not mutate the module.
    const mutatedNames = [...mutates, ...callMutatedNames].filter(
      (name) => !importedNames.has(name),
    );
    for (const name of [...binds, ...mutatedNames])
      statementsByName.set(name, [...(statementsByName.get(name) ?? []), statement]);
    for (const name of binds) {
      if (statement.kind === "import") importedNames.add(name);
      if (statement.kind === "definition") effectsByFunction.set(name, mutatesWhenCalled);
    }
  }
  const policyCellNumber =
    statements.filter(({ usage }) => usage.binds.has("Policy")).at(-1)?.cell ?? 0;
  const selectedStatements = new Set<Statement>();
  // A Set's iterator visits the names that are added during the loop.
  const neededNames = new Set(["Policy", "*"]);
  for (const name of neededNames) {
    for (const statement of selectEffectiveStatements(
      name,
      statementsByName.get(name) ?? [],
      policyCellNumber,
    )) {
      selectedStatements.add(statement);
      for (const readName of statement.usage.reads) neededNames.add(readName);
    }
  }
  return statements.filter((statement) => selectedStatements.has(statement));
}

/** `text` is the notebook's JSON. Throws DocumentError. */
export function extractPolicy(text: string): { code: string; cellLines: CellLine[] } {
  const allStatements = readCells(text).flatMap((source, index) => parseCell(source, index + 1));
  if (!allStatements.some(({ usage }) => usage.binds.has("Policy")))
    throw new DocumentError("", "defines no class named Policy");
  // Python accepts `__future__` imports only at the start of a file.
  const futureImports = allStatements.filter(
    ({ kind, text }) => kind === "import" && /^from\s+__future__\b/.test(text),
  );
  const otherStatements = allStatements
    .filter((statement) => !futureImports.includes(statement))
    .flatMap(splitImport);
  const dependencies = selectDependencies(removeDraftsAndExperiments(otherStatements));
  const statements = [...futureImports, ...deferStarImportErrors(dependencies)];
  return {
    code: statements.map(({ text }) => `${text}\n`).join(""),
    cellLines: statements.flatMap(({ cell, line, text }) =>
      text.split("\n").map((_, offset) => ({ cell, line: line + offset })),
    ),
  };
}

/** Rewrites the line number in an error `message` about the extracted code. */
export function mapErrorToNotebook(message: string, cellLines: CellLine[]): string {
  return message.replace(/\bline (\d+)(?=:)/, (matchedText, lineNumber) => {
    const origin = cellLines[lineNumber - 1];
    return origin ? `cell ${origin.cell}, line ${origin.line}` : matchedText;
  });
}
