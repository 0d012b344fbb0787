// RUN: --allow-unregistered-dialect --mlir-print-debuginfo --mlir-use-nameloc-as-prefix
// RUN: --allow-unregistered-dialect --mlir-elide-resource-strings-if-larger=8
// RUN: --allow-unregistered-dialect --mlir-print-local-scope

#identity = affine_map<(d0) -> (d0)>
!wide = memref<4xf32, affine_map<(d0) -> (d0 * 2)>>

%0 = "demo.outer"() ({
^bb0(%argument: !wide loc("2 words")):
  "demo.inner"() {id = distinct[7]<unit>, map = #identity} : () -> () loc(#defined_later)
}) {id = distinct[3]<unit>, weights = dense_resource<used> : tensor<1xi32>} : () -> i1 loc("result"("model.py":4:2))

#defined_later = loc(callsite("callee" at fused["a.py":1:1, "b.py":2:2]))

{-#
  dialect_resources: { builtin: { unused: "0x0100000002", used: "0x0400000001000000" } },
  external_resources: { tool: { enabled: true, "two words": "a\"b" } }
#-}
