import { Pyodide, type PythonDistribution } from "./pyodide.ts";
import type { RuntimeSettings } from "./runtime.ts";
import { Sandbox } from "./sandbox.ts";

export { Interpreter } from "./interpreter.ts";

export const start = (distribution: PythonDistribution, settings: RuntimeSettings) =>
  new Sandbox("python", async (hostServices) => new Pyodide(distribution, hostServices), settings);
