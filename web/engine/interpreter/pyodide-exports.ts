// The part of CPython's C API that the sandbox calls. The build removes every other export.
const functionNames = [
  "__wasm_call_ctors",
  "emscripten_get_sbrk_ptr",
  "emscripten_stack_init",
  "malloc",
  "free",
  "Py_InitializeEx",
  "Py_DecRef",
  "PyBytes_AsString",
  "PyErr_GetRaisedException",
  "PyEval_RestoreThread",
  "PyFloat_AsDouble",
  "PyFloat_FromDouble",
  "PyImport_AddModule",
  "PyLong_FromLong",
  "PyObject_GetAttrString",
  "PyObject_Vectorcall",
  "PyRun_SimpleString",
  "PyThreadState_GetUnchecked",
  "PyUnicode_FromStringAndSize",
  "PyUnstable_ThreadState_SetStackProtection",
] as const;

const globalNames = ["__stack_pointer", "__stack_low", "__stack_high", "PyImport_Inittab"] as const;

export const exportNames = [
  ...functionNames,
  ...globalNames,
  "memory",
  "__indirect_function_table",
];

export type PyodideExports = Record<(typeof functionNames)[number], (...args: number[]) => number> &
  // The last two come from wasm/meter.wat and wasm/pyodide.wat.
  Record<(typeof globalNames)[number] | "fuel" | "parameter_counts", WebAssembly.Global> & {
    memory: WebAssembly.Memory;
    __indirect_function_table: WebAssembly.Table;
  };
