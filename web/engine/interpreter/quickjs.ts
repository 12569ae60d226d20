// One instance of QuickJS.
import type {
  BorrowedHeapCharPointer,
  EvalDetectModule,
  EvalFlags,
  HostRefId,
  IntrinsicsFlags,
  JSContextPointer,
  JSValueConstPointer,
  JSValueConstPointerPointer,
  JSValuePointer,
  JSVoidPointer,
  QuickJSEmscriptenModule,
} from "@jitl/quickjs-ffi-types";
import createQuickJs from "@jitl/quickjs-wasmfile-release-sync/emscripten-module";
import { QuickJSFFI } from "@jitl/quickjs-wasmfile-release-sync/ffi";
import guestSource from "#generated/guest.ts";
import type { start } from "./guest.ts";
import { limitMessages, limits, reservedWork } from "./limits.ts";
import { Heap, megabytesToPages } from "./memory.ts";
import { type Program, ScriptError } from "./runtime.ts";
import type { HostServices, InterpreterInstance } from "./sandbox.ts";

type GuestFunctionName = keyof ReturnType<typeof start>;

const stackMegabytes = 5;
const [serveId, printId] = [1, 2] as [HostRefId, HostRefId];

export class QuickJs implements InterpreterInstance {
  isBroken = false;
  /** The numbers that go into a call and come out of it. */
  private readonly slots: Float64Array;
  private readonly ffi: QuickJSFFI;
  private readonly context: JSContextPointer;
  private readonly undefinedValue: JSValueConstPointer;
  private readonly argv: Uint32Array;
  private readonly entries: Record<GuestFunctionName, JSValuePointer>;

  static async start(
    module: WebAssembly.Module,
    hostServices: HostServices,
  ): Promise<InterpreterInstance> {
    const pageCount = megabytesToPages(stackMegabytes + limits.megabytes);
    const heap = new Heap(new WebAssembly.Memory({ initial: pageCount, maximum: pageCount }));
    let fuel: unknown;
    const quickJs = await createQuickJs({
      wasmMemory: heap.memory,
      instantiateWasm(imports, receiveInstance) {
        const instance = new WebAssembly.Instance(module, imports);
        fuel = instance.exports.fuel;
        receiveInstance(instance);
        return instance.exports;
      },
    });
    heap.detectLayout(quickJs._malloc, quickJs._free, stackMegabytes << 20);
    return new QuickJs(quickJs, heap, fuel as WebAssembly.Global, hostServices);
  }

  private constructor(
    private readonly quickJs: QuickJSEmscriptenModule,
    readonly heap: Heap,
    private readonly fuel: WebAssembly.Global,
    private readonly hostServices: HostServices,
  ) {
    const ffi = new QuickJSFFI(quickJs);
    this.ffi = ffi;
    const rejectModule = () => 0 as BorrowedHeapCharPointer;
    quickJs.callbacks = {
      callFunction: (_async, _context, _self, argumentCount, argv, id) =>
        this.handleHostCall(id, argumentCount, argv),
      shouldInterrupt: () => (this.limitMessage ? 1 : 0),
      freeHostRef() {},
      loadModuleSource: rejectModule,
      normalizeModule: rejectModule,
    };
    const runtime = ffi.QTS_NewRuntime();
    ffi.QTS_RuntimeSetMaxStackSize(runtime, limits.stackBytes);
    ffi.QTS_RuntimeEnableInterruptHandler(runtime);
    const context = ffi.QTS_NewContext(runtime, 0 as IntrinsicsFlags);
    this.context = context;
    this.undefinedValue = ffi.QTS_GetUndefined();
    const { buffer } = heap.memory;
    this.argv = new Uint32Array(buffer, quickJs._malloc(12), 3);
    this.slots = new Float64Array(buffer, quickJs._malloc(16), 2);

    const guestExports = this.callGuestFunction(
      this.evaluate(`(()=>{${guestSource};return guest.start})()`, "lab"),
      ffi.QTS_NewArrayBuffer(context, this.slots.byteOffset as JSVoidPointer, 16),
      ffi.QTS_NewFunction(context, "serve", 3, false, serveId),
      ffi.QTS_NewFunction(context, "print", 1, false, printId),
    );
    const getGuestFunction = (name: GuestFunctionName) =>
      ffi.QTS_GetProp(context, guestExports, this.toGuest(name));
    this.entries = {
      open: getGuestFunction("open"),
      choose: getGuestFunction("choose"),
      learn: getGuestFunction("learn"),
      inspect: getGuestFunction("inspect"),
      explain: getGuestFunction("explain"),
    };
  }

  get lastCallWork(): number {
    return limits.work + reservedWork - this.fuel.value;
  }

  open({ code, setup }: Program, roundContext?: Float64Array): void {
    this.runMetered("the code", () => this.evaluate(code, "policy.js"));
    this.call("open", roundContext, setup);
  }

  choose(round: number, roundContext?: Float64Array): number {
    this.slots[0] = round;
    this.call("choose", roundContext);
    return this.slots[0];
  }

  learn(arm: number, reward: number, observation?: Float64Array): void {
    this.slots[0] = arm;
    this.slots[1] = reward;
    this.call("learn", observation);
  }

  inspect(): string {
    return this.call("inspect");
  }

  /** Returns the result of `inspect`, or "" for any other function. Throws ScriptError. */
  private call(entryName: GuestFunctionName, numbers?: Float64Array, text?: string): string {
    const operation = () =>
      this.callGuestFunction(
        this.entries[entryName],
        numbers && this.toGuest(numbers),
        text ? this.toGuest(text) : undefined,
      );
    return this.runMetered(
      entryName === "open" ? "create" : entryName,
      operation,
      entryName === "inspect",
    );
  }

  /** The message for the limit that the current call has exceeded, if any. */
  private get limitMessage(): string | undefined {
    if (this.heap.isExhausted) return limitMessages.memory;
    return this.fuel.value < reservedWork ? limitMessages.work : undefined;
  }

  private runMetered(
    subject: string,
    operation: () => JSValuePointer,
    returnsText = false,
  ): string {
    const { ffi, context } = this;
    let limitMessage: string | undefined;
    let errorReport = "\n\nthe call stack overflowed";
    this.fuel.value = limits.work + reservedWork;
    this.heap.isExhausted = false;
    try {
      const result = operation();
      const thrownValue = ffi.QTS_ResolveException(context, result);
      const text = returnsText && !thrownValue ? this.readString(result) : "";
      ffi.QTS_FreeValuePointer(context, result);
      limitMessage = this.limitMessage;
      if (!thrownValue && !limitMessage) return text;
      this.fuel.value = 2 * reservedWork;
      this.heap.isExhausted = false;
      errorReport = this.readString(
        this.callGuestFunction(this.entries.explain, thrownValue),
        4000,
      );
    } catch {
      // The meter trapped, or the browser's own stack overflowed.
      this.isBroken = true;
      limitMessage ??= this.limitMessage;
    }
    const [stack = "", ...messageParts] = errorReport.split("\n\n");
    const text = limitMessage
      ? `${subject}${subject === "the code" ? "" : "()"} ${limitMessage}`
      : messageParts.join(" ").slice(0, limits.lineLength) || "it threw something unreadable";
    const [, line = 0, column = 0] = /policy\.js:(\d+)(?::(\d+))?/.exec(stack) ?? [];
    const hasStarted = !(subject === "the code" && text.startsWith("SyntaxError"));
    throw new ScriptError(text, Number(line), hasStarted, Number(column));
  }

  private handleHostCall(
    id: HostRefId,
    argumentCount: number,
    argv: JSValueConstPointer,
  ): JSValuePointer {
    const { ffi, context } = this;
    const getArgument = (index: number) => ffi.QTS_ArgvGetJSValueConstPointer(argv, index);
    const getNumberArgument = (index: number) =>
      index < argumentCount ? ffi.QTS_GetFloat64(context, getArgument(index)) : 0;
    if (id === serveId)
      return ffi.QTS_NewFloat64(
        context,
        this.hostServices.serve(getNumberArgument(0), getNumberArgument(1), getNumberArgument(2)),
      );
    this.hostServices.print(`${this.readString(getArgument(0), 4 * limits.lineLength)}\n`);
    return ffi.QTS_DupValuePointer(context, this.undefinedValue);
  }

  private evaluate(code: string, fileName: string): JSValuePointer {
    return this.withCString(code, (codeAddress, byteCount) =>
      this.ffi.QTS_Eval(
        this.context,
        codeAddress,
        byteCount,
        fileName,
        0 as EvalDetectModule,
        0 as EvalFlags,
      ),
    );
  }

  /** Frees the arguments. */
  private callGuestFunction(
    callee: JSValuePointer,
    a?: JSValuePointer,
    b?: JSValuePointer,
    c?: JSValuePointer,
  ): JSValuePointer {
    const { ffi, context, argv, undefinedValue } = this;
    argv[0] = a || undefinedValue;
    argv[1] = b || undefinedValue;
    argv[2] = c || undefinedValue;
    const result = ffi.QTS_Call(
      context,
      callee,
      undefinedValue,
      3,
      argv.byteOffset as JSValueConstPointerPointer,
    );
    if (a) ffi.QTS_FreeValuePointer(context, a);
    if (b) ffi.QTS_FreeValuePointer(context, b);
    if (c) ffi.QTS_FreeValuePointer(context, c);
    return result;
  }

  private toGuest(value: string | Float64Array): JSValuePointer {
    const { ffi, context } = this;
    if (typeof value === "string")
      return this.withCString(value, (textAddress) => ffi.QTS_NewString(context, textAddress));
    const address = this.allocateBytes(value.byteLength);
    new Float64Array(this.heap.memory.buffer, address, value.length).set(value);
    return ffi.QTS_NewArrayBuffer(context, address as JSVoidPointer, value.byteLength);
  }

  private readString(value: JSValuePointer | JSValueConstPointer, maxBytes?: number): string {
    const address = this.ffi.QTS_GetString(this.context, value);
    const text = this.quickJs.UTF8ToString(address, maxBytes);
    this.ffi.QTS_FreeCString(this.context, address);
    return text;
  }

  private withCString<T>(
    text: string,
    operation: (address: BorrowedHeapCharPointer, byteCount: number) => T,
  ) {
    const byteCount = this.quickJs.lengthBytesUTF8(text);
    const address = this.allocateBytes(byteCount + 1);
    this.quickJs.stringToUTF8(text, address as never, byteCount + 1);
    const result = operation(address as BorrowedHeapCharPointer, byteCount);
    this.quickJs._free(address);
    return result;
  }

  private allocateBytes(byteCount: number): number {
    const address = this.quickJs._malloc(byteCount);
    if (address === 0) throw new RangeError("out of memory");
    return address;
  }
}
