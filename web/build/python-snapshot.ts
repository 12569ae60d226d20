// Starts CPython once, at build time, so that a worker only has to load a copy of its memory.
import { readFileSync } from "node:fs";
import type { MeteredPyodide } from "../../wasm/interpreters.ts";
import type { Heap, Segment } from "../engine/interpreter/memory.ts";
import {
  entryNames,
  instantiatePython,
  type PythonDistribution,
  type SnapshotAddresses,
} from "../engine/interpreter/pyodide.ts";
import type { PyodideExports } from "../engine/interpreter/pyodide-exports.ts";
import { readCString } from "../engine/interpreter/pyodide-imports.ts";

// CPython raises RecursionError when its C code has used `stackBytes` of the stack in linear
// memory. This limit is reached before the browser's native stack, whose size varies, overflows.
const stackBytes = 160 << 10;
const minOmittedBytes = 2048;
const spareBytes = 64 << 10;
// These modules can read and write any address, including those outside a memory image.
const removedModulePattern = /^_(ctypes|test|xxtest|remote_debugging)/;

type AddressRange = [start: number, end: number];

/** Compacts the table of built-in modules, whose entries are a name and a function. */
function removeModules({ PyImport_Inittab }: PyodideExports, heap: Heap): void {
  const table = new Int32Array(
    heap.memory.buffer,
    heap.view.getInt32(PyImport_Inittab.value, true),
  );
  let retainedCount = 0;
  for (let index = 0; table[2 * index]; index++) {
    if (!removedModulePattern.test(readCString(heap, table[2 * index] ?? 0)))
      table.copyWithin(2 * retainedCount++, 2 * index, 2 * index + 2);
  }
  table[2 * retainedCount] = 0;
}

/**
 * Half of the heap is free blocks, left by the compiler. Allocates and zeroes them in descending
 * size, so that a run's objects are contiguous at the end of the heap, which minimises its image.
 * Returns the blocks of at least `minOmittedBytes`, which the snapshot omits.
 */
function fillFreeBlocks({ malloc }: PyodideExports, heap: Heap): AddressRange[] {
  const heapEnd = heap.end;
  const blocks: AddressRange[] = [];
  for (let blockBytes = 1 << 16; blockBytes >= 8; blockBytes /= 2) {
    for (
      let startAddress = malloc(blockBytes);
      startAddress + blockBytes < heapEnd;
      startAddress = malloc(blockBytes)
    ) {
      heap.bytes.fill(0, startAddress, startAddress + blockBytes);
      if (blockBytes >= minOmittedBytes) blocks.push([startAddress, startAddress + blockBytes]);
    }
  }
  return blocks;
}

function copyHeapSegments(heap: Heap, omittedRanges: AddressRange[]): Segment[] {
  let address = 0;
  return [...omittedRanges.sort(([a], [b]) => a - b), [heap.end, heap.end]].map(
    ([startAddress = 0, endAddress = 0]) => {
      const segment = { address, bytes: heap.bytes.slice(address, startAddress) };
      address = endAddress;
      return segment;
    },
  );
}

export function createSnapshot(
  meteredPyodide: MeteredPyodide,
  guestSource: string,
): Omit<PythonDistribution, "module"> {
  const module = new WebAssembly.Module(meteredPyodide.module);
  const library = readFileSync(new URL(import.meta.resolve("pyodide/python_stdlib.zip")));
  const getLayout = (exports: PyodideExports) => ({
    staticEnd: exports.__stack_low.value,
    heapStart: exports.__stack_high.value,
    endAddress: exports.emscripten_get_sbrk_ptr(),
  });
  const hostServices = { serve: () => 0, print: (text: string) => void process.stderr.write(text) };
  const { exports, heap } = instantiatePython({ module, library }, hostServices, getLayout);
  function allocateBytes(bytes: ArrayLike<number>): number {
    const address = exports.malloc(bytes.length);
    heap.bytes.set(bytes, address);
    return address;
  }
  const allocateString = (text: string) => allocateBytes(Buffer.from(`${text}\0`));

  heap.bytes.set(meteredPyodide.staticData);
  exports.__wasm_call_ctors();
  const functionTable = exports.__indirect_function_table;
  const parameterCountsAddress = allocateBytes(
    Array.from(
      { length: functionTable.length },
      (_, index) => functionTable.get(index)?.length ?? 0,
    ),
  );
  exports.parameter_counts.value = parameterCountsAddress;
  removeModules(exports, heap);
  exports.Py_InitializeEx(0);
  const threadState = exports.PyThreadState_GetUnchecked();
  const stackLow = exports.__stack_high.value - stackBytes;
  if (
    exports.PyRun_SimpleString(allocateString(guestSource)) !== 0 ||
    exports.PyUnstable_ThreadState_SetStackProtection(threadState, stackLow, stackBytes) !== 0
  )
    throw new Error("Python could not be started for its snapshot");

  const mainModule = exports.PyImport_AddModule(allocateString("__main__"));
  const entries = entryNames.map((name) => [
    name,
    exports.PyObject_GetAttrString(mainModule, allocateString(name)),
  ]);
  const addresses: SnapshotAddresses = {
    entries: Object.fromEntries(entries),
    threadState,
    argumentArray: exports.malloc(12),
    spareBlock: exports.malloc(spareBytes),
    parameterCounts: parameterCountsAddress,
  };
  const layout = getLayout(exports);
  const baseSegments = copyHeapSegments(heap, [
    [layout.staticEnd, layout.heapStart],
    ...fillFreeBlocks(exports, heap),
  ]);
  return { library, layout, addresses, snapshot: { base: baseSegments, changes: [] } };
}
