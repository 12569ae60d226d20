// Runs a language on `instanceCount` instances of its interpreter. Between calls all of an
// instance's state is in its memory, so copying that memory copies a run, and loading the initial
// image erases the previous run.
import { limitMessages, limits } from "./limits.ts";
import type { Heap, MemoryImage } from "./memory.ts";
import {
  type PolicyMethods,
  type Program,
  type RequestHandler,
  RunLog,
  type Runtime,
  type RuntimeSettings,
  type Script,
  ScriptError,
} from "./runtime.ts";

/** The only host functions that custom code can reach. */
export interface HostServices {
  serve: RequestHandler;
  print(text: string): void;
}

/** One instance of an interpreter. */
export interface InterpreterInstance extends PolicyMethods {
  readonly heap: Heap;
  /** The image that a run starts from. By default it is the memory of a new instance. */
  readonly initialImage?: MemoryImage;
  /** The instance was aborted during a call, and is unusable. */
  readonly isBroken: boolean;
  /** The metered work of the latest call. */
  readonly lastCallWork: number;
  /** Does the preparation that is common to all runs of `code`, without executing it. */
  compile?(code: string): void;
  open(program: Program, context?: Float64Array): void;
}

interface InstanceSlot {
  instance: InterpreterInstance;
  script?: SandboxedScript;
}

// Two, so that a policy and an adversary's copy of it can alternate without copying any memory.
const instanceCount = 2;
const maxCompiledImages = 8;

class SandboxedScript implements Script {
  readonly log = new RunLog();
  private remainingBudget = limits.work;

  constructor(
    private readonly sandbox: Sandbox,
    readonly program: Program,
    /** The saved state while no instance holds the script. Undefined until its first call. */
    public image?: MemoryImage,
    private isOpen = false,
  ) {}

  choose(round: number, context?: Float64Array): number {
    const instance = this.sandbox.activateScript(this);
    const { isOpen } = this;
    if (!isOpen) instance.open(this.program, context);
    this.isOpen = true;
    const arm = instance.choose(round, isOpen ? context : undefined);
    this.chargeBudget(instance, limits.workPerChoice);
    return arm;
  }

  learn(arm: number, reward: number, observation?: Float64Array): void {
    const instance = this.sandbox.activateScript(this);
    instance.learn(arm, reward, observation);
    this.chargeBudget(instance, 0);
  }

  inspect(): string {
    return this.sandbox.activateScript(this).inspect();
  }

  copy(): Script {
    const image = this.sandbox.findSlot(this)?.instance.heap.save() ?? this.image;
    return new SandboxedScript(this.sandbox, this.program, image, this.isOpen);
  }

  close(): void {
    const slot = this.sandbox.findSlot(this);
    if (slot) slot.script = undefined;
  }

  private chargeBudget(instance: InterpreterInstance, budgetIncrement: number): void {
    if (!this.program.hasRunBudget) return;
    this.remainingBudget += budgetIncrement - instance.lastCallWork;
    if (this.remainingBudget < 0) throw new ScriptError(limitMessages.runBudget);
  }
}

export class Sandbox implements Runtime {
  compileMilliseconds = 0;
  /** The most recently used is first. */
  private slots: InstanceSlot[] = [];
  private initialImage?: MemoryImage;
  private readonly compiledImages = new Map<string, MemoryImage>();

  constructor(
    private readonly language: string,
    private readonly createInstance: (hostServices: HostServices) => Promise<InterpreterInstance>,
    private readonly settings: RuntimeSettings,
  ) {}

  /** Starts the missing instances, and replaces broken ones. */
  async prepare(): Promise<void> {
    this.slots = this.slots.filter(({ instance }) => !instance.isBroken);
    while (this.slots.length < instanceCount) {
      const printText = (text: string) => this.slots[0]?.script?.log.write(text);
      const instance = await this.createInstance({ serve: this.settings.serve, print: printText });
      this.initialImage ??= instance.initialImage ?? instance.heap.save();
      this.slots.push({ instance });
    }
  }

  open(program: Program): Script | undefined {
    return program.language === this.language ? new SandboxedScript(this, program) : undefined;
  }

  findSlot(script?: Script): InstanceSlot | undefined {
    return this.slots.find((slot) => slot.script === script);
  }

  /**
   * Loads `script` into an instance, evicting the least recently used script if necessary, and
   * returns the instance.
   */
  activateScript(script: SandboxedScript): InterpreterInstance {
    const latestSlot = this.slots[0];
    if (latestSlot?.script === script) return latestSlot.instance;
    const slot = this.findSlot(script) ?? this.findSlot(undefined) ?? this.slots.at(-1);
    if (!slot || !this.initialImage) throw new ScriptError("no interpreter instance is available");
    const { instance } = slot;
    if (slot !== this.slots[0])
      this.slots = [slot, ...this.slots.filter((otherSlot) => otherSlot !== slot)];
    if (slot.script === script) return instance;
    if (slot.script) slot.script.image = instance.heap.save();
    slot.script = script;
    const { code } = script.program;
    const image = script.image ?? this.compiledImages.get(code);
    instance.heap.load(image ?? this.initialImage);
    if (image || !instance.compile) return instance;
    const startTimeMs = performance.now();
    instance.compile(code);
    if (this.compiledImages.size === maxCompiledImages) this.compiledImages.clear();
    this.compiledImages.set(code, instance.heap.save());
    this.compileMilliseconds += performance.now() - startTimeMs;
    return instance;
  }
}
