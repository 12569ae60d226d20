// One instance of CPython, from Pyodide's WebAssembly module, called through its C API.
import { limitMessages, limits } from "./limits.ts";
import { Heap, type MemoryImage, type MemoryLayout, megabytesToPages } from "./memory.ts";
import type { PyodideExports } from "./pyodide-exports.ts";
import { createImports, readCString } from "./pyodide-imports.ts";
import { drawSeed, type Program, ScriptError } from "./runtime.ts";
import type { HostServices, InterpreterInstance } from "./sandbox.ts";

/** The functions of guest.py and sandbox.py that the host calls. */
export const entryNames = [
  "prepare",
  "preload_imports",
  "reserve_numbers",
  "start_run",
  "choose",
  "learn",
  "encode_shapes",
  "encode_error",
  "find_current_line",
] as const;
type EntryName = (typeof entryNames)[number];

/** Addresses in the snapshot, which web/build/python-snapshot.ts records. */
export interface SnapshotAddresses {
  entries: Record<EntryName, number>;
  threadState: number;
  /** An array for a call's arguments. */
  argumentArray: number;
  /** A block that is freed after a trap, so that there is memory with which to find the line. */
  spareBlock: number;
  /** See wasm/pyodide.wat. */
  parameterCounts: number;
}

export interface PythonDistribution {
  module: WebAssembly.Module;
  library: Uint8Array;
  layout: MemoryLayout;
  addresses: SnapshotAddresses;
  /** The memory of an interpreter that has just run sandbox.py. */
  snapshot: MemoryImage;
}

/** The size of the memory, beyond `limits.megabytes`: the static data, the stack and the snapshot's heap. */
const interpreterMegabytes = 22;
const encoder = new TextEncoder();

export function instantiatePython(
  { module, library }: Pick<PythonDistribution, "module" | "library">,
  hostServices: HostServices,
  getLayout: (exports: PyodideExports) => MemoryLayout,
): { exports: PyodideExports; heap: Heap } {
  const consumeFuel = (units: number) => {
    exports.fuel.value = Math.max(1, exports.fuel.value - units);
  };
  const imports = createImports(module, {
    ...hostServices,
    library,
    consumeFuel,
    getHeap: () => heap,
  });
  const exports = new WebAssembly.Instance(module, imports).exports as unknown as PyodideExports;
  const { memory } = exports;
  memory.grow(megabytesToPages(interpreterMegabytes + limits.megabytes) - memory.grow(0));
  exports.emscripten_stack_init();
  const heap: Heap = new Heap(memory, getLayout(exports));
  return { exports, heap };
}

export class Pyodide implements InterpreterInstance {
  readonly heap: Heap;
  readonly initialImage: MemoryImage;
  /** Loading an image restores a valid state, even after a trap. */
  readonly isBroken = false;
  lastCallWork = 0;
  /**
   * Only a worker's first run of some code compiles it, so output during compilation is discarded.
   */
  private isCompiling = false;
  private readonly exports: PyodideExports;
  private readonly addresses: SnapshotAddresses;
  private readonly argumentArray: Int32Array;

  constructor(
    distribution: PythonDistribution,
    private readonly hostServices: HostServices,
  ) {
    const printText = (text: string) => this.isCompiling || hostServices.print(text);
    const { exports, heap } = instantiatePython(
      distribution,
      { ...hostServices, print: printText },
      () => distribution.layout,
    );
    const { addresses, snapshot } = distribution;
    this.exports = exports;
    this.heap = heap;
    this.initialImage = snapshot;
    this.addresses = addresses;
    this.argumentArray = new Int32Array(heap.memory.buffer, addresses.argumentArray, 3);
    exports.parameter_counts.value = addresses.parameterCounts;
  }

  compile(code: string): void {
    this.isCompiling = true;
    try {
      this.runMetered("the code", () => this.call("prepare", this.createString(code)), false);
      this.runMetered("its imports", () => this.call("preload_imports"), false, limits.importWork);
    } finally {
      this.isCompiling = false;
    }
  }

  open({ setup }: Program, context?: Float64Array): void {
    const seed = drawSeed(this.hostServices.serve);
    this.runMetered("the code", () => {
      const numberCount = this.passNumbers(context);
      return this.call(
        "start_run",
        this.createString(setup),
        numberCount,
        this.exports.PyFloat_FromDouble(seed),
      );
    });
  }

  choose(round: number, context?: Float64Array): number {
    return this.runMetered("choose()", () =>
      this.takeNumber(
        this.call("choose", this.exports.PyLong_FromLong(round), this.passNumbers(context)),
      ),
    );
  }

  learn(arm: number, reward: number, observation?: Float64Array): void {
    const { PyLong_FromLong, PyFloat_FromDouble } = this.exports;
    this.runMetered("learn()", () =>
      this.call(
        "learn",
        PyLong_FromLong(arm),
        PyFloat_FromDouble(reward),
        this.passNumbers(observation),
      ),
    );
  }

  inspect(): string {
    return this.runMetered("inspect()", () => this.takeText(this.call("encode_shapes")));
  }

  /**
   * Runs `operation` within the limits, and converts any failure into a ScriptError about
   * `subject`.
   */
  private runMetered<T>(
    subject: string,
    operation: () => T,
    hasStarted = true,
    workLimit = limits.work,
  ): T {
    const { fuel, __stack_pointer, __stack_high } = this.exports;
    fuel.value = workLimit;
    this.heap.isExhausted = false;
    try {
      const result = operation();
      this.lastCallWork = workLimit - fuel.value;
      return result;
    } catch (cause) {
      const [message, line] = this.describeFailure(cause, subject);
      __stack_pointer.value = __stack_high.value;
      throw new ScriptError(message.slice(0, limits.lineLength), line, hasStarted);
    }
  }

  private describeFailure(cause: unknown, subject: string): [message: string, line: number] {
    const { exports, heap } = this;
    const memoryMessage = `${subject} ${limitMessages.memory}`;
    let message = "Python crashed";
    if (heap.isExhausted) message = memoryMessage;
    else if (exports.fuel.value === 0) message = `${subject} ${limitMessages.work}`;
    else if (cause instanceof ScriptError) message = cause.text;
    // The host's own stack overflowed.
    else if (cause instanceof Error && !(cause instanceof WebAssembly.RuntimeError))
      message = "RecursionError: maximum recursion depth exceeded";
    try {
      exports.fuel.value = limits.work;
      exports.free(this.addresses.spareBlock);
      // The trap may have come while the global interpreter lock was released.
      if (exports.PyThreadState_GetUnchecked() === 0)
        exports.PyEval_RestoreThread(this.addresses.threadState);
      if (!(cause instanceof PythonException))
        return [message, this.takeNumber(this.call("find_current_line"))];
      const [text, line] = JSON.parse(this.takeText(this.call("encode_error", cause.address)));
      return [text === "MemoryError" ? memoryMessage : String(text), Number(line)];
    } catch {
      return [cause instanceof PythonException ? "it raised an unreadable exception" : message, 0];
    }
  }

  /** Steals the references to `args`, and returns a new reference. Throws PythonException. */
  private call(entryName: EntryName, ...args: number[]): number {
    const { exports, addresses } = this;
    for (let index = 0; index < args.length; index++) this.argumentArray[index] = args[index] ?? 0;
    const callee = addresses.entries[entryName];
    const result = exports.PyObject_Vectorcall(callee, addresses.argumentArray, args.length, 0);
    if (result === 0) throw new PythonException(exports.PyErr_GetRaisedException());
    for (const argument of args) exports.Py_DecRef(argument);
    return result;
  }

  private takeNumber(objectAddress: number): number {
    const value = this.exports.PyFloat_AsDouble(objectAddress);
    this.exports.Py_DecRef(objectAddress);
    return value;
  }

  private takeText(objectAddress: number): string {
    const text = readCString(this.heap, this.exports.PyBytes_AsString(objectAddress));
    this.exports.Py_DecRef(objectAddress);
    return text;
  }

  /** Copies `numbers` to where the guest reads them, and returns their count as a Python int. */
  private passNumbers(numbers?: Float64Array): number {
    const { PyLong_FromLong } = this.exports;
    if (!numbers) return PyLong_FromLong(0);
    const address = this.takeNumber(this.call("reserve_numbers", PyLong_FromLong(numbers.length)));
    new Float64Array(this.heap.memory.buffer, address, numbers.length).set(numbers);
    return PyLong_FromLong(numbers.length);
  }

  private createString(text: string): number {
    const bytes = encoder.encode(text);
    const address = this.exports.malloc(bytes.length);
    this.heap.bytes.set(bytes, address);
    const objectAddress = this.exports.PyUnicode_FromStringAndSize(address, bytes.length);
    this.exports.free(address);
    return objectAddress;
  }
}

class PythonException {
  constructor(readonly address: number) {}
}
