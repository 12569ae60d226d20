// The imports through which CPython accesses the host. Pyodide's own JavaScript would expose the
// worker's globals, so it is not used: every import that is not defined here fails.
import type { Heap } from "./memory.ts";
import { requestCodes, ScriptError } from "./runtime.ts";
import type { HostServices } from "./sandbox.ts";

/** The only file in the sandbox's file system, which is read-only. */
const libraryPath = "/lib/python314.zip";
const descriptors = { lastStandard: 2, list: 3, library: 4 };
// Emscripten leaves the first kilobyte unused. The file offset is stored there, so that every image
// includes it.
const offsetAddress = 16;
const errorCodes = { badDescriptor: 8, noEntry: 44, notImplemented: 52, illegalSeek: 70 };
const modes = { file: 0o100444, device: 0o020666 };
/** 2025-01-01T00:00:00Z, on every clock. */
const clockSeconds = 1_735_689_600;
// Bytes decoded per write. A log retains at most `limits.logLines` lines of `limits.lineLength`
// characters.
const maxPrintBytes = 30_000;
const environmentVariables = [
  "PYTHONHOME=/",
  "PYTHONHASHSEED=0",
  "PYTHONUNBUFFERED=1",
  "PYTHONUTF8=1",
  "PYTHONIOENCODING=utf-8:replace",
  "PYTHONDONTWRITEBYTECODE=1",
  "HOME=/",
];

export interface SystemContext extends HostServices {
  /** The standard library, as a zip archive. */
  library: Uint8Array;
  getHeap(): Heap;
  /** Charges the code for work that the host does on its behalf. */
  consumeFuel(units: number): void;
}

type HostFunction = (...args: never[]) => unknown;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export function readCString({ bytes }: Heap, address: number): string {
  return decoder.decode(bytes.subarray(address, bytes.indexOf(0, address)));
}

function createFileImports(system: SystemContext): Record<string, HostFunction> {
  const { library, getHeap, serve } = system;
  const getWord = (address: number) => getHeap().view.getInt32(address, true);
  const setWord = (address: number, value: number) => getHeap().view.setInt32(address, value, true);
  const isLibrary = (pathAddress: number) => readCString(getHeap(), pathAddress) === libraryPath;
  const isStandard = (descriptor: number) => descriptor >>> 0 <= descriptors.lastStandard;

  function writeStat(address: number, mode: number, byteCount: number): number {
    getHeap().bytes.fill(0, address, address + 96);
    setWord(address + 4, mode);
    setWord(address + 24, byteCount);
    return 0;
  }

  /**
   * Creates the import fd_read or fd_write. `transferBuffer` handles one buffer, and returns its
   * byte count.
   */
  const createVectoredImport =
    (transferBuffer: (descriptor: number, buffer: Uint8Array) => number | undefined) =>
    (descriptor: number, vectorsAddress: number, vectorCount: number, resultAddress: number) => {
      let totalBytes = 0;
      for (
        let vectorAddress = vectorsAddress;
        vectorAddress < vectorsAddress + 8 * vectorCount;
        vectorAddress += 8
      ) {
        const bufferAddress = getWord(vectorAddress);
        const byteCount = transferBuffer(
          descriptor,
          getHeap().bytes.subarray(bufferAddress, bufferAddress + getWord(vectorAddress + 4)),
        );
        if (byteCount === undefined) return errorCodes.badDescriptor;
        totalBytes += byteCount;
      }
      system.consumeFuel(1000 + totalBytes);
      setWord(resultAddress, totalBytes);
      return 0;
    };

  function readDescriptor(descriptor: number, buffer: Uint8Array): number | undefined {
    if (descriptor === descriptors.library) {
      const offset = getWord(offsetAddress);
      const bytes = library.subarray(offset, offset + buffer.length);
      buffer.set(bytes);
      setWord(offsetAddress, offset + bytes.length);
      return bytes.length;
    }
    if (descriptor !== descriptors.list) return isStandard(descriptor) ? 0 : undefined;
    const solutionLength = Math.max(0, serve(requestCodes.solve, buffer.length / 8, 0));
    for (let index = 0; index < solutionLength; index++)
      getHeap().view.setFloat64(
        buffer.byteOffset + 8 * index,
        serve(requestCodes.take, index, 0),
        true,
      );
    return 8 * solutionLength;
  }

  function writeDescriptor(descriptor: number, buffer: Uint8Array): number | undefined {
    if (isStandard(descriptor)) system.print(decoder.decode(buffer.subarray(0, maxPrintBytes)));
    else if (descriptor !== descriptors.list) return undefined;
    else {
      for (let index = 0; 8 * index + 8 <= buffer.length; index++)
        serve(
          requestCodes.put,
          index,
          getHeap().view.getFloat64(buffer.byteOffset + 8 * index, true),
        );
    }
    return buffer.length;
  }

  return {
    __syscall_openat(_directory: number, pathAddress: number) {
      if (!isLibrary(pathAddress)) return -errorCodes.noEntry;
      setWord(offsetAddress, 0);
      return descriptors.library;
    },
    __syscall_stat64: (pathAddress: number, address: number) =>
      isLibrary(pathAddress) ? writeStat(address, modes.file, library.length) : -errorCodes.noEntry,
    __syscall_lstat64: () => -errorCodes.noEntry,
    __syscall_fstat64(descriptor: number, address: number) {
      if (descriptor === descriptors.library) return writeStat(address, modes.file, library.length);
      return isStandard(descriptor)
        ? writeStat(address, modes.device, 0)
        : -errorCodes.badDescriptor;
    },
    __syscall_getcwd(address: number) {
      getHeap().bytes.set(encoder.encode("/\0"), address);
      return 2;
    },
    __syscall_fcntl64: () => 0,
    _try_fcntl64: () => 0,
    fd_close: () => 0,
    fd_read: createVectoredImport(readDescriptor),
    fd_write: createVectoredImport(writeDescriptor),
    fd_seek(descriptor: number, relativeOffset: bigint, whence: number, resultAddress: number) {
      if (descriptor !== descriptors.library) return errorCodes.illegalSeek;
      const origin = [0, getWord(offsetAddress), library.length][whence] ?? 0;
      const offset = Math.min(library.length, Math.max(0, origin + Number(relativeOffset)));
      setWord(offsetAddress, offset);
      getHeap().view.setBigInt64(resultAddress, BigInt(offset), true);
      return 0;
    },
  };
}

/** The clock is constant, and the time zone is UTC. */
function createTimeImports({ getHeap }: SystemContext): Record<string, HostFunction> {
  /** The integer fields of a struct tm. */
  const getFields = (address: number) => new Int32Array(getHeap().memory.buffer, address, 10);

  function writeCalendarTime(seconds: bigint, address: number): void {
    const date = new Date(1000 * Number(seconds));
    const year = date.getUTCFullYear();
    getFields(address).set([
      ...[date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()],
      ...[date.getUTCDate(), date.getUTCMonth(), year - 1900, date.getUTCDay()],
      ...[(date.getTime() - Date.UTC(year, 0)) / 86_400_000, 0, 0],
    ]);
  }

  function readCalendarTime(address: number): bigint {
    const [second, minute, hour, day, month, year = 0] = getFields(address);
    const seconds = BigInt(Date.UTC(1900 + year, month, day, hour, minute, second) / 1000 || 0);
    writeCalendarTime(seconds, address);
    return seconds;
  }

  function writeNanoseconds(address: number, nanoseconds: bigint): number {
    getHeap().view.setBigInt64(address, nanoseconds, true);
    return 0;
  }

  return {
    clock_time_get: (_clock: number, _precision: bigint, address: number) =>
      writeNanoseconds(address, BigInt(clockSeconds) * 1_000_000_000n),
    clock_res_get: (_clock: number, address: number) => writeNanoseconds(address, 1n),
    emscripten_date_now: () => 1000 * clockSeconds,
    emscripten_get_now: () => 1000 * clockSeconds,
    _gmtime_js: writeCalendarTime,
    _localtime_js: writeCalendarTime,
    _mktime_js: readCalendarTime,
    _timegm_js: readCalendarTime,
    _tzset_js(_offset: number, _hasDaylightSaving: number, ...nameAddresses: number[]) {
      for (const address of nameAddresses) getHeap().bytes.set(encoder.encode("UTC\0"), address);
    },
  };
}

function createProcessImports({ getHeap }: SystemContext): Record<string, HostFunction> {
  const encodedVariables = environmentVariables.map((variable) => encoder.encode(`${variable}\0`));
  return {
    environ_sizes_get(countAddress: number, sizeAddress: number) {
      getHeap().view.setInt32(countAddress, encodedVariables.length, true);
      getHeap().view.setInt32(sizeAddress, environmentVariables.join(" ").length + 1, true);
      return 0;
    },
    environ_get(pointersAddress: number, bufferAddress: number) {
      let address = bufferAddress;
      for (const [index, variable] of encodedVariables.entries()) {
        getHeap().view.setInt32(pointersAddress + 4 * index, address, true);
        getHeap().bytes.set(variable, address);
        address += variable.length;
      }
      return 0;
    },
    // guest.py replaces os.urandom() with draws from the run's seed.
    random_get(address: number, byteCount: number) {
      getHeap().bytes.fill(0, address, address + byteCount);
      return 0;
    },
    // Throws at once, so that the code cannot catch a MemoryError and continue.
    emscripten_resize_heap: () => getHeap().memory.grow(1),
    _Py_emscripten_runtime: () => 0,
    _emscripten_get_progname: (address: number) =>
      getHeap().bytes.set(encoder.encode("python\0"), address),
    // A static constructor makes the table of JavaScript objects, which stays unused.
    __hiwire_deduplicate_new: () => null,
    __syscall_getuid32_js: () => 0,
  };
}

function createFailingImport(importName: string): HostFunction {
  if (importName.startsWith("fd_")) return () => errorCodes.notImplemented;
  if (/^(__syscall_|_emscripten_system)/.test(importName)) return () => -errorCodes.notImplemented;
  // Pyodide's asynchronous sockets, after which it falls back on a system call.
  if (importName.startsWith("_maybe_")) return () => null;
  return () => {
    throw new ScriptError(
      importName.endsWith("exit")
        ? "the code ended Python's process"
        : `the sandbox has no page, network, files or processes (${importName})`,
    );
  };
}

export function createImports(
  module: WebAssembly.Module,
  system: SystemContext,
): WebAssembly.Imports {
  const hostFunctions = {
    ...createFileImports(system),
    ...createTimeImports(system),
    ...createProcessImports(system),
  };
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  for (const { module: namespace, name, kind } of WebAssembly.Module.imports(module)) {
    // A global is the table index of a graphics function, which stays null.
    const value =
      kind === "global"
        ? new WebAssembly.Global({ value: "i32", mutable: true })
        : (hostFunctions[name] ?? createFailingImport(name));
    imports[namespace] = { ...imports[namespace], [name]: value };
  }
  return imports;
}
