import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type ControlName, controlNames } from "../engine/link/options.ts";

export type { ControlName };

/** The enabled controls: all of them in the lab, and the author's selection in a figure. */
export const ControlsContext = createContext<readonly ControlName[]>(
  Object.keys(controlNames) as ControlName[],
);

export function useIsControlEnabled(control: ControlName): boolean {
  return useContext(ControlsContext).includes(control);
}

/** Returns a predicate for whether the field at a document path is editable. */
export function useIsEditable(): (path: string) => boolean {
  const controls = useContext(ControlsContext);
  return (path) =>
    controls.includes(
      (["environment", "policies"] as const).find((control) => path.startsWith(control)) ??
        "simulation",
    );
}
