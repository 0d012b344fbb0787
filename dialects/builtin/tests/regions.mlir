// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// RUN: --allow-unregistered-dialect --mlir-print-value-users --mlir-print-unique-ssa-ids
// RUN: --allow-unregistered-dialect --mlir-print-skip-regions

// A module is a graph, so a use may come first.
"demo.use"(%pair#1, %lone) : (f32, i1) -> ()
%lone, %pair:2 = "demo.three"() <{kind = 1}> {flag} : () -> (i1, i32, f32)
%cast = builtin.unrealized_conversion_cast %pair#0, %lone : i32, i1 to i64

"demo.flow"() ({
^start(%a: i32):
  "demo.branch"(%a)[^last, ^loop, ^last] : (i32) -> ()
^last:
  "demo.use"(%a) : (i32) -> ()
^loop(%inner: i8):
  "demo.branch"()[^loop] : () -> ()
^unreachable:
  "demo.stop"() : () -> ()
}, {
^empty:
}, {}) : () -> ()

module @inner attributes {demo.version = 3} {
  %fresh = "demo.value"() : () -> index
}
