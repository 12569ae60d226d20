import { QuickJs } from "./quickjs.ts";
import type { RuntimeSettings } from "./runtime.ts";
import { Sandbox } from "./sandbox.ts";

export { Interpreter } from "./interpreter.ts";

export const start = (module: WebAssembly.Module, settings: RuntimeSettings) =>
  new Sandbox("javascript", (hostServices) => QuickJs.start(module, hostServices), settings);
