;; Linked into each interpreter, which calls it at every function and every iteration of a loop. So
;; work is counted even inside built-ins such as sort(), which an interpreter never interrupts.
(module
  (global $fuel (export "fuel") (mut i32) (i32.const 0x7fffffff))
  (func (export "log_execution") (param i32)
    (global.set $fuel (i32.sub (global.get $fuel) (i32.const 1)))
    (if (i32.eqz (global.get $fuel)) (then unreachable))))
