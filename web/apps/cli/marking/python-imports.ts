// Handles imports that succeed on the student's computer but fail during marking.
import { parser } from "@lezer/python";
import { collectNames, listChildren, listImportBindings, NameUsage } from "./python-names.ts";

const plotImportPattern = /^(?:import|from) (?:matplotlib|seaborn)\b[^,*\n]*$/;

/** Removes each plotting import that only the `__main__` block uses. Preserves line numbers. */
export function removeUnusedPlotImports(code: string): string {
  if (!/matplotlib|seaborn/.test(code)) return code;
  const nodes = listChildren(parser.parse(code).topNode);
  const usage = new NameUsage();
  for (const node of nodes) {
    const isMainBlock = /^if\s+__name__\s*==/.test(code.slice(node.from, node.to));
    if (!isMainBlock || node.getChildren("Body").length > 1) collectNames(node, code, usage);
  }
  return nodes.reduceRight((editedCode, { name, from, to }) => {
    const text = code.slice(from, to);
    if (name !== "ImportStatement" || !plotImportPattern.test(text)) return editedCode;
    const isUsed = listImportBindings(text).some((binding) => usage.reads.has(binding));
    return isUsed ? editedCode : editedCode.slice(0, from) + editedCode.slice(to);
  }, code);
}

/** Replaces the advice in an error `message` where the missing module is among `fileNames`. */
export function explainImportError(message: string, fileNames: string[]): string {
  const advice = "must be beside the policy's file, and be imported by its name alone";
  if (message.includes("attempted relative import")) return `${message}; a helper module ${advice}`;
  const [, errorText, moduleName = ""] = /^(.*No module named '([\w.]+)')/.exec(message) ?? [];
  if (!errorText) return message;
  const stem = `/${moduleName.replaceAll(".", "/")}`;
  const fileName = fileNames.find(
    (name) => `/${name}`.endsWith(`${stem}.py`) || `/${name}`.includes(`${stem}/`),
  );
  return fileName
    ? `${errorText}; ${fileName} was submitted, but a helper module ${advice}`
    : message;
}
