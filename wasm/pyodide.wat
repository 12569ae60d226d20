;; CPython calls C functions through pointers whose declared type may have more parameters than the
;; function itself. Pyodide adapts those calls in JavaScript; this does so without leaving WebAssembly.
(module
  (import "interpreter" "__indirect_function_table" (table 0 funcref))
  (import "interpreter" "memory" (memory 0))

  ;; The address of an array of bytes: the parameter count of each function in the table.
  (global $parameter_counts (export "parameter_counts") (mut i32) (i32.const 0))

  (func (export "_PyEM_TrampolineCall_JS")
    (param $callee i32) (param $a i32) (param $b i32) (param $c i32) (result i32)
    (block $three
      (block $two
        (block $one
          (block $zero
            (br_table $zero $one $two $three
              (i32.load8_u (i32.add (global.get $parameter_counts) (local.get $callee)))))
          (return (call_indirect (result i32) (local.get $callee))))
        (return (call_indirect (param i32) (result i32) (local.get $a) (local.get $callee))))
      (return
        (call_indirect (param i32 i32) (result i32) (local.get $a) (local.get $b) (local.get $callee))))
    (call_indirect (param i32 i32 i32) (result i32)
      (local.get $a) (local.get $b) (local.get $c) (local.get $callee))))
