// `0.mlirbc` to `6.mlirbc` are this file as mlir-opt 22 writes it, with each `--emit-bytecode-version`.
#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = true, emissionKind = Full>
#int = #llvm.di_derived_type<tag = DW_TAG_pointer_type, sizeInBits = 64, dwarfAddressSpace = 3>
#scope = #llvm.di_subprogram<compileUnit = #unit, name = "walk", type = #llvm.di_subroutine_type<types = #int, #int>>
module attributes {
  demo.constants = [
    unit, -3 : i7, 300 : ui16, -1 : i200, 1.5 : f80, 0.5 : f8E5M2, "text" : i32, @a::@b, array<i1: true, false>,
    array<i16: -2, 7>, array<f64: 0.25>, dense<[true, false, true]> : vector<3xi1>, dense<true> : tensor<20xi1>,
    dense<["a", "b"]> : tensor<2x!demo.string>, sparse<[[1]], [2.0]> : tensor<4xf32>, dense_resource<weights> : tensor<2xi32>,
    #llvm.di_expression<[DW_OP_LLVM_fragment(7, 9), DW_OP_deref]>, distinct[1]<4>, distinct[1]<4>
  ],
  demo.types = [
    tuple<none, complex<f16>>, vector<2x[4]xsi8>, tensor<*xbf16>, tensor<?x2xindex, "tag">, memref<*xf32, 2>,
    memref<4x?xf128, strided<[?, 1]>, 1>
  ]
} {
  func.func @walk(%buffer: memref<8x8xf32> loc("buffer"("a.c":1:2 to :9)), %n: index loc(unknown)) -> index {
    %view = memref.subview %buffer[%n, 0] [2, 2] [1, 1] : memref<8x8xf32> to memref<2x2xf32, strided<[8, 1], offset: ?>>
    cf.br ^define
  ^use:
    %sum = arith.addi %late, %late overflow<nsw> : index loc(callsite("a.c":3:4 at fused["b.c":1:1 to 2:2, "name"]))
    return %sum : index
  ^define:
    %late = scf.for %i = %n to %n step %n iter_args(%carried = %n) -> index {
      "demo.region"(%n) ({
        "demo.use"(%n, %i) : (index, index) -> ()
      }) : (index) -> ()
      scf.yield %carried : index
    }
    cf.br ^use
  } loc(fused<#scope>["a.c":1:1])
}
{-#
  dialect_resources: { builtin: { weights: "0x100000000100000002000000" } },
  external_resources: { tool: { flag: true, name: "text", data: "0x04000000FF" } }
#-}
