// The editor and watch panels load lazily: the first chart does not wait for them, and a figure may
// not need them.
import { lazy } from "../../ui/lazy.tsx";

export const loadPanels = () => import("./side-panels.ts");
export const Editor = lazy(async () => (await loadPanels()).Editor);
export const Watch = lazy(async () => (await loadPanels()).Watch);
