// Manages a worker's custom policies: the JavaScript side of `Interpreter` in
// core/catalogue/script.hpp.
import { detectLanguage, languages } from "./languages.ts";
import { type Program, type Runtime, type Script, ScriptError } from "./runtime.ts";

/**
 * QuickJS does not name the value that is not a function, but its column points at the call's
 * parenthesis.
 */
function withCallee(error: ScriptError, code = ""): ScriptError {
  if (error.text !== "TypeError: not a function") return error;
  const line = code.split("\n")[error.line - 1] ?? "";
  const precedingText = [...line].slice(Math.max(0, error.column - 80), error.column).join("");
  const [, callee] = /([\p{L}\d_$.]+)\s*\($/u.exec(precedingText) ?? [];
  return callee ? new ScriptError(`TypeError: ${callee} is not a function`, error.line) : error;
}

/**
 * Adds a hint if the line has a typographic character, as in code copied from a word processor or a
 * PDF.
 */
export function withStrayCharacter(error: ScriptError, code = ""): ScriptError {
  const [strayCharacter] =
    /[\u00a0\u2018-\u201d\u2212]/.exec(code.split("\n")[error.line - 1] ?? "") ?? [];
  if (!strayCharacter || !/^(Syntax|Indentation|Name)Error/.test(error.text)) return error;
  // CPython's own message quotes the character.
  if (error.text.includes(strayCharacter)) return error;
  const characterName =
    strayCharacter === "\u00a0" ? "a no-break space" : `the character ${strayCharacter}`;
  return new ScriptError(
    `${error.text}; this line holds ${characterName}`,
    error.line,
    error.hasStarted,
  );
}

/**
 * Adds hints to the error. Code in another language fails at once, so its misleading message is
 * replaced.
 */
function addErrorHints(error: ScriptError, program?: Program): ScriptError {
  const detectedLanguage = program && !error.hasStarted && detectLanguage(program.code);
  if (!detectedLanguage || detectedLanguage === program.language)
    return withStrayCharacter(withCallee(error, program?.code), program?.code);
  const text = `this looks like ${languages[detectedLanguage].name}, so its language must be "${detectedLanguage}"`;
  return new ScriptError(text, 0, false);
}

export class Interpreter {
  /** The error of the latest call. wasm/interpreter.hpp reads it by name. */
  fault?: ScriptError;
  /** Applies to the programs that are opened next. */
  hasRunBudget = false;
  private readonly scripts = new Map<number, { script?: Script; program: Program }>();

  /** A program goes to the first runtime that accepts it. */
  constructor(private readonly runtimes: Runtime[]) {}

  get compileMilliseconds(): number {
    return this.runtimes.reduce((sum, runtime) => sum + (runtime.compileMilliseconds ?? 0), 0);
  }

  async prepare(): Promise<void> {
    for (const runtime of this.runtimes) await runtime.prepare();
  }

  open(id: number, code: string, setupJson: string): void {
    const { language, ...setup } = JSON.parse(setupJson);
    const program = {
      language,
      code,
      setup: JSON.stringify(setup),
      horizon: setup.horizon,
      hasRunBudget: this.hasRunBudget,
    };
    let script: Script | undefined;
    for (const runtime of this.runtimes) script ??= runtime.open(program);
    this.scripts.set(id, { script, program });
  }

  copy(id: number, originalId: number): void {
    const entry = this.scripts.get(originalId);
    if (entry) this.scripts.set(id, { ...entry, script: entry.script?.copy() });
  }

  close(id: number): void {
    this.scripts.get(id)?.script?.close();
    this.scripts.delete(id);
  }

  // choose(), learn() and inspect() return undefined after an error, since an exception must not
  // propagate through the core.

  choose(id: number, round: number, context?: Float64Array): number | undefined {
    return this.callScript(id, (script) => script.choose(round, context));
  }

  learn(id: number, arm: number, reward: number, observation?: Float64Array): number | undefined {
    return this.callScript(id, (script) => script.learn(arm, reward, observation) ?? arm);
  }

  inspect(id: number): string | undefined {
    return this.callScript(id, (script) => script.inspect());
  }

  log(id: number): string {
    return String(this.scripts.get(id)?.script?.log ?? "");
  }

  private callScript<T>(id: number, operation: (script: Script) => T): T | undefined {
    this.fault = undefined;
    const entry = this.scripts.get(id);
    try {
      if (!entry?.script) throw new ScriptError(`no open script has id ${id}`);
      return operation(entry.script);
    } catch (error) {
      this.fault =
        error instanceof Error
          ? new ScriptError(String(error))
          : addErrorHints(error as ScriptError, entry?.program);
      return undefined;
    }
  }
}
