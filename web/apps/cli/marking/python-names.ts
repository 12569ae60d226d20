// Finds the global names that a Python statement reads, binds and mutates.
import type { SyntaxNode } from "@lezer/common";

export class NameUsage {
  readonly reads = new Set<string>();
  readonly binds = new Set<string>();
  /** Names mutated as in `table[0] = 1` or `table.append(1)`, or through `global table`. */
  readonly mutates = new Set<string>();
  /** Names that a call of the statement's functions would mutate. */
  readonly mutatesWhenCalled = new Set<string>();
}

export function listChildren(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

function addNames(target: Set<string>, names: Iterable<string>): void {
  for (const name of names) target.add(name);
}

/** `import a.b, c as d` binds a and d. `from a import *` binds "*". */
export function listImportBindings(statement: string): string[] {
  const importListText = statement.replace(/#.*/g, "").replace(/^[\s\S]*?\bimport\b/, "");
  return importListText.split(",").flatMap(
    (importClause) =>
      importClause
        .match(/[^\s()\\]+/g)
        ?.at(-1)
        ?.split(".")[0] ?? [],
  );
}

/** Whether the expression `node` is assigned to, alone or within a tuple. */
function isAssignmentTarget(node: SyntaxNode): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (node.prevSibling?.name === "as") return true;
  if (/^(Tuple|Array|Parenthesized)Expression$/.test(parent.name))
    return isAssignmentTarget(parent);
  let [previousNode, nextNode] = [node.prevSibling, node.nextSibling];
  if (/^(AssignStatement|UpdateStatement|NamedExpression)$/.test(parent.name)) {
    while (nextNode && !/^(Assign|Update)Op$/.test(nextNode.name)) nextNode = nextNode.nextSibling;
    return nextNode !== null;
  }
  while (previousNode && !/^(for|in)$/.test(previousNode.name))
    previousNode = previousNode.prevSibling;
  return previousNode?.name === "for";
}

/** Whether `node` is the object of an assignment to a member, or of a method call as a statement. */
function isMutated(node: SyntaxNode): boolean {
  let outerNode = node;
  while (outerNode.parent?.name === "MemberExpression" && !outerNode.prevSibling)
    outerNode = outerNode.parent;
  if (outerNode === node) return false;
  return (
    isAssignmentTarget(outerNode) ||
    outerNode.matchContext(["ExpressionStatement", "CallExpression"])
  );
}

/** Adds the names within `node` to `usage`, excluding those that are local to a nested scope. */
export function collectNames(node: SyntaxNode, code: string, usage: NameUsage): void {
  const getText = ({ from, to }: SyntaxNode) => code.slice(from, to);
  const children = listChildren(node);
  if (node.name === "VariableName") {
    const name = getText(node);
    if (node.parent?.name === "ArgList" && node.nextSibling?.name === "AssignOp") return;
    (isAssignmentTarget(node) ? usage.binds : usage.reads).add(name);
    if (isMutated(node) || node.parent?.name === "ScopeStatement") usage.mutates.add(name);
    return;
  }
  if (node.name === "ImportStatement") {
    addNames(usage.binds, listImportBindings(getText(node)));
    return;
  }
  const isFunction = /^(FunctionDefinition|LambdaExpression)$/.test(node.name);
  const isClass = node.name === "ClassDefinition";
  const isComprehension = node.name !== "ForStatement" && node.getChild("for") !== null;
  if (!isFunction && !isClass && !isComprehension) {
    for (const child of children) collectNames(child, code, usage);
    return;
  }

  const innerUsage = new NameUsage();
  for (const child of children) {
    if (/^(def|class)$/.test(child.prevSibling?.name ?? "")) usage.binds.add(getText(child));
    else if (child.name === "ParamList") {
      for (const parameterNode of listChildren(child)) {
        const isParameter =
          parameterNode.name === "VariableName" && parameterNode.prevSibling?.name !== "AssignOp";
        if (isParameter) innerUsage.binds.add(getText(parameterNode));
        else collectNames(parameterNode, code, usage);
      }
    }
    // A comprehension's first iterable is evaluated in the enclosing scope.
    else if (isComprehension && child.from === node.getChild("in")?.nextSibling?.from)
      collectNames(child, code, usage);
    else collectNames(child, code, innerUsage);
  }
  for (const name of listGlobalNames(node, code)) innerUsage.binds.delete(name);
  // A class's attributes are not visible in its methods, so they shadow no global name.
  const isFree = (name: string) => isClass || !innerUsage.binds.has(name);
  addNames(usage.reads, [...innerUsage.reads].filter(isFree));
  addNames(
    usage.mutatesWhenCalled,
    [...innerUsage.mutates, ...innerUsage.mutatesWhenCalled].filter(isFree),
  );
}

function listGlobalNames({ from, to }: SyntaxNode, code: string): string[] {
  const declarations = code.slice(from, to).matchAll(/^\s*global\s+([^#;\n]+)/gm);
  return [...declarations].flatMap(([, nameListText = ""]) => nameListText.trim().split(/\s*,\s*/));
}
