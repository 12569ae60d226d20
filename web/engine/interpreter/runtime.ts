// The interface between the interpreter and a language runtime: a sandbox, or the user's local
// Python.
import { scriptRequests as requestCodes } from "#generated/enums.ts";
import { limits } from "./limits.ts";

/**
 * The error that stopped custom code. Each runtime is bundled separately, so it is recognised by
 * not being an instance of Error.
 */
export class ScriptError {
  /** The round of the error, if it is not the current round; otherwise 0. */
  round = 0;

  constructor(
    readonly text: string,
    /** 0 if unknown. */
    readonly line = 0,
    /** False if the code could not be parsed. */
    readonly hasStarted = true,
    readonly column = 0,
  ) {}
}

export { requestCodes };

/** Sends a request to the core on behalf of the code that is running. */
export type RequestHandler = (requestCode: number, a: number, b: number) => number;

/** The seed of Python's generators, from the run's own stream. */
export const drawSeed = (serveRequest: RequestHandler) =>
  Math.floor(2 ** 53 * serveRequest(requestCodes.uniform, 0, 0));

export interface Program {
  language: string;
  code: string;
  /** The problem description that is passed to the code, as JSON. */
  setup: string;
  horizon: number;
  /** Whether the run's total work is limited, in addition to each call's. */
  hasRunBudget: boolean;
}

/** The calls of `Interpreter` in core/catalogue/script.hpp. Each may throw a ScriptError. */
export interface PolicyMethods {
  choose(round: number, context?: Float64Array): number;
  learn(arm: number, reward: number, observation?: Float64Array): void;
  inspect(): string;
}

/** One run of one policy. */
export interface Script extends PolicyMethods {
  readonly log: RunLog;
  copy(): Script;
  close(): void;
}

export interface Runtime {
  /**
   * The cumulative compilation time. Compilation happens once, so it is excluded from the estimate
   * of the remaining time.
   */
  readonly compileMilliseconds?: number;
  /** Must be awaited before each slice of work. */
  prepare(): Promise<void>;
  /** Returns undefined if this runtime does not handle `program`. */
  open(program: Program): Script | undefined;
}

export interface RuntimeSettings {
  serve: RequestHandler;
}

/** The printed output of one run. */
export class RunLog {
  private readonly lines: string[] = [];
  /** The last line, which has no newline yet. */
  private partialLine = "";

  write(text: string): void {
    if (this.lines.length > limits.logLines) return;
    const lines = (this.partialLine + text)
      .split("\n", limits.logLines + 2)
      .map((line) =>
        line.length > limits.lineLength ? `${line.slice(0, limits.lineLength)}…` : line,
      );
    this.partialLine = lines.pop() ?? "";
    this.lines.push(...lines);
  }

  toString(): string {
    const lines = this.partialLine ? [...this.lines, this.partialLine] : [...this.lines];
    if (lines.length > limits.logLines)
      lines.splice(limits.logLines, Infinity, `… (a run prints at most ${limits.logLines} lines)`);
    return lines.join("\n");
  }
}
