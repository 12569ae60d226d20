// Runs the files named on the command line in the user's local Python installation. There is no
// sandbox.
import { type Launcher, messageKinds, PythonProcess } from "./cpython-process.ts";
import { limitMessages, limits } from "./limits.ts";
import {
  drawSeed,
  type Program,
  RunLog,
  type Runtime,
  type RuntimeSettings,
  requestCodes,
  type Script,
  ScriptError,
} from "./runtime.ts";

export { Interpreter } from "./interpreter.ts";

export interface LocalPythonConfig {
  executable: string;
  /** The only code that this runtime runs. */
  files: { path: string; code: string; launcher?: Launcher }[];
  /** The timeout for one call. */
  timeoutSeconds: number;
}

const maxIdleProcesses = 3;
// In marking, a run's time budget is the timeout of one call, plus `budgetMsPerChoice` for each
// choice.
const budgetMsPerChoice = 10;
const markingMemoryLimitMegabytes = 1024;

/**
 * Each run has exclusive use of a process, so that a crash affects only that run. Runs of one file
 * reuse processes.
 */
class LocalPythonScript implements Script {
  readonly log = new RunLog();
  private process?: PythonProcess;
  private round = 0;
  /** The round of the latest reward. */
  private lastRewardRound = 0;
  private remainingBudgetMs: number;
  /** The time that has been subtracted from `remainingBudgetMs`, in milliseconds. */
  private chargedMs = 0;

  constructor(
    private readonly runtime: CPython,
    private readonly program: Program,
    private readonly path: string,
  ) {
    this.remainingBudgetMs = 1000 * runtime.config.timeoutSeconds;
  }

  choose(round: number, context?: Float64Array): number {
    const isFirstChoice = !this.process;
    this.process ??= this.startRun(context);
    this.round = round;
    this.remainingBudgetMs += budgetMsPerChoice;
    this.process.postMessage(messageKinds.choose, [round], isFirstChoice ? undefined : context);
    const arm = this.awaitAnswer(this.process);
    if (this.remainingBudgetMs < 0) this.checkProcessorTime(this.process);
    return arm;
  }

  /** The reward is sent with the next choose() request, which halves the number of round trips. */
  learn(arm: number, reward: number, observation?: Float64Array): void {
    this.lastRewardRound = this.round;
    this.process?.postMessage(messageKinds.learn, [arm, reward], observation);
    if (!this.process || this.round < this.program.horizon) return;
    this.process.postMessage(messageKinds.sync, []);
    this.awaitAnswer(this.process);
  }

  inspect(): string {
    return "";
  }

  copy(): Script {
    throw new Error("a run in your own Python cannot be replayed");
  }

  close(): void {
    if (this.process) this.runtime.releaseProcess(this.path, this.process);
  }

  private startRun(context?: Float64Array): PythonProcess {
    const process = this.runtime.acquireProcess(this.path, this.program.hasRunBudget);
    const seed = drawSeed(this.runtime.settings.serve);
    const startMessage = { ...this.program, path: this.path, seed, offer: [...(context ?? [])] };
    process.postMessage(messageKinds.start, JSON.stringify(startMessage));
    return process;
  }

  private chargeTime(elapsedMs: number): void {
    this.remainingBudgetMs -= elapsedMs;
    this.chargedMs += elapsedMs;
  }

  /**
   * Checks the budget against CPU time, since wall-clock time on a loaded machine overstates it.
   */
  private checkProcessorTime(process: PythonProcess): void {
    process.postMessage(messageKinds.sync, []);
    const processorMs = this.awaitAnswer(process);
    this.chargeTime(processorMs - this.chargedMs);
    if (this.remainingBudgetMs < 0) this.stopWithError(new ScriptError(limitMessages.runBudget));
  }

  private awaitAnswer(process: PythonProcess): number {
    const { serve } = this.runtime.settings;
    const { hasRunBudget } = this.program;
    const startTimeMs = hasRunBudget ? performance.now() : 0;
    /** Sends the doubles in `body`, from `firstIndex`, to the core, and returns their count. */
    const putValues = (body: Buffer, firstIndex: number) => {
      for (let index = firstIndex; 8 * index < body.length; index++)
        serve(requestCodes.put, index - firstIndex, body.readDoubleLE(8 * index));
      return body.length / 8 - firstIndex;
    };
    for (;;) {
      const { kind, body } =
        process.receiveMessage() ?? this.stopWithError(this.describeExit(process));
      if (kind === messageKinds.answer) {
        if (hasRunBudget) this.chargeTime(performance.now() - startTimeMs);
        putValues(body, 1);
        return body.readDoubleLE(0);
      }
      if (kind === messageKinds.print) this.log.write(String(body));
      else if (kind === messageKinds.solve) {
        const solutionLength = serve(requestCodes.solve, putValues(body, 0), 0);
        process.postMessage(
          messageKinds.answer,
          Array.from({ length: solutionLength }, (_, index) => serve(requestCodes.take, index, 0)),
        );
      } else {
        const [text, line, hasStarted, round] = JSON.parse(String(body));
        const error = new ScriptError(text.slice(0, limits.lineLength), line, hasStarted);
        this.stopWithError(Object.assign(error, { round }));
      }
    }
  }

  private describeExit(process: PythonProcess): ScriptError {
    const crashLog = process.readCrashLog();
    const frames = [...crashLog.matchAll(/^ {2}File "(.*)", line (\d+) in (.*)$/gm)];
    // faulthandler escapes every non-ASCII character in a path.
    const stripNonAscii = (path = "") => path.replace(/\\(x..|u.{4}|U.{8})|[^ -~]/gu, "");
    const [, , lineNumber = 0] =
      frames.find(([, path]) => stripNonAscii(path) === stripNonAscii(this.path)) ?? [];
    const [, crashReason] = /^Fatal Python error: (.*)/.exec(crashLog) ?? [];
    const timeoutMessage = `it gave no answer within ${this.runtime.config.timeoutSeconds} s; is a loop endless?`;
    const error = new ScriptError(
      crashReason
        ? `Python crashed (${crashReason})`
        : crashLog
          ? timeoutMessage
          : "Python stopped",
      Number(lineNumber),
    );
    const isLearning = frames.some(([, path, , name]) => path === "<string>" && name === "learn");
    return Object.assign(error, { round: isLearning ? this.lastRewardRound : 0 });
  }

  private stopWithError(error: ScriptError): never {
    this.process?.stop();
    this.process = undefined;
    throw error;
  }
}

class CPython implements Runtime {
  /** The most recently used is last. */
  private readonly idleProcesses: { path: string; process: PythonProcess }[] = [];

  constructor(
    readonly config: LocalPythonConfig,
    readonly settings: RuntimeSettings,
  ) {}

  async prepare(): Promise<void> {}

  open(program: Program): Script | undefined {
    const file = this.config.files.find(({ code }) => code === program.code);
    return file && program.language === "python"
      ? new LocalPythonScript(this, program, file.path)
      : undefined;
  }

  acquireProcess(path: string, hasRunBudget: boolean): PythonProcess {
    const index = this.idleProcesses.findIndex((entry) => entry.path === path);
    const [idleEntry] = index < 0 ? [] : this.idleProcesses.splice(index, 1);
    const { executable, timeoutSeconds } = this.config;
    const memoryLimitMegabytes = hasRunBudget ? markingMemoryLimitMegabytes : 0;
    const launcher = this.config.files.find((file) => file.path === path)?.launcher;
    return (
      idleEntry?.process ??
      new PythonProcess(executable, timeoutSeconds, memoryLimitMegabytes, launcher)
    );
  }

  releaseProcess(path: string, process: PythonProcess): void {
    process.discardUnsentMessages();
    this.idleProcesses.push({ path, process });
    if (this.idleProcesses.length > maxIdleProcesses) this.idleProcesses.shift()?.process.stop();
  }
}

export const start = (config: LocalPythonConfig, settings: RuntimeSettings) =>
  new CPython(config, settings);
