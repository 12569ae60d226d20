import type { FrameOf } from "#generated/results.ts";
/**
 * The view adds the names from the document. On a line or a grid, action 0 is left and 1 is right.
 */
export type MdpFrame = FrameOf<"mdp"> & { names?: string[]; actionNames?: string[] };

export function formatStateName({ layout, path, names }: MdpFrame, state: number): string {
  const gridSize = path.length;
  return layout === "grid"
    ? `Step ${Math.floor(state / gridSize) + 1}, col ${state % gridSize}`
    : names?.[state] || `State ${state}`;
}

export function formatActionName({ layout, actionNames, plan }: MdpFrame, action: number): string {
  if (action < 0) return plan === "unknown" ? "Not visited, or tied" : "Tied";
  if (layout === "table") return actionNames?.[action] || `Action ${action}`;
  return action === 0 ? "Left" : "Right";
}

export const getActionColour = (action: number) =>
  action < 0 ? "var(--muted)" : `var(--series-${[4, 2, 3, 5, 6, 1, 0, 7][action % 8]})`;
