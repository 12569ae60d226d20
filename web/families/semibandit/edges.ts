// Keeps the per-edge losses consistent with an edit of the edge list.
import {
  type Draft,
  getValueAtPath,
  isDeepEqual,
  type Path,
  withValue,
} from "../../state/draft.ts";
import { withPaths } from "../../state/sweep.ts";

const newEdgeLoss = 0.5;

/** For each edge of `newEdges`, its index in `oldEdges`, or -1 if it is new. */
function matchEdges(oldEdges: unknown[], newEdges: unknown[]): number[] {
  // An edit of one line is matched by index, since a partially entered edge may equal another edge.
  const firstChangedIndex = newEdges.findIndex(
    (edge, index) => !isDeepEqual(edge, oldEdges[index]),
  );
  const followingEdges = newEdges.slice(firstChangedIndex + 1);
  if (
    firstChangedIndex < 0 ||
    (isDeepEqual(followingEdges, oldEdges.slice(firstChangedIndex + 1)) &&
      firstChangedIndex < oldEdges.length)
  )
    return [...newEdges.keys()];
  if (isDeepEqual(followingEdges, oldEdges.slice(firstChangedIndex)))
    return newEdges.map((_, index) =>
      index === firstChangedIndex ? -1 : index - Number(index > firstChangedIndex),
    );
  const unmatchedIndices = new Map<string, number[]>();
  for (const [index, edge] of oldEdges.entries())
    if (!unmatchedIndices.get(String(edge))?.push(index))
      unmatchedIndices.set(String(edge), [index]);
  return newEdges.map((edge) => unmatchedIndices.get(String(edge))?.shift() ?? -1);
}

/**
 * `editedDraft` is `previousDraft` with a different edge list. Each existing edge retains its
 * losses, and a new edge gets `newEdgeLoss`.
 */
export function withEdgeLosses(previousDraft: Draft, editedDraft: Draft): Draft {
  const [oldEdges, newEdges] = [previousDraft.environment.edges, editedDraft.environment.edges];
  if (!Array.isArray(oldEdges) || !Array.isArray(newEdges) || oldEdges === newEdges)
    return editedDraft;
  const sourceIndices = matchEdges(oldEdges, newEdges);
  if (isDeepEqual(sourceIndices, [...oldEdges.keys()])) return editedDraft;
  const remapRow = (row: unknown) =>
    Array.isArray(row) && row.length === oldEdges.length
      ? sourceIndices.map((sourceIndex) => row[sourceIndex] ?? newEdgeLoss)
      : row;
  const tablePaths: Path[] = [["table"], ["switching", "phases"]];
  let environment = withValue(
    editedDraft.environment,
    ["means"],
    remapRow(editedDraft.environment.means),
  );
  for (const path of tablePaths) {
    const rows = getValueAtPath(environment, path);
    if (Array.isArray(rows)) environment = withValue(environment, path, rows.map(remapRow));
  }
  return withPaths({ ...editedDraft, environment }, (path) => {
    const [, prefix, oldIndexText] =
      /^(environment\.(?:means|(?:table|switching\.phases)\[\d+\]))\[(\d+)\]$/.exec(path) ?? [];
    if (!prefix) return path;
    const newIndex = sourceIndices.indexOf(Number(oldIndexText));
    return newIndex < 0 ? undefined : `${prefix}[${newIndex}]`;
  });
}
