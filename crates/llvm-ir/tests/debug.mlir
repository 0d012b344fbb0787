// RUN: --mlir-to-llvmir

#file = #llvm.di_file<"list.c" in "/home/\"quoted\"">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, producer = "cc", isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self, sizeInBits = 64>
#next = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", baseType = #pointer, sizeInBits = 64>
#list = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "list", file = #file, line = 1, flags = "Public|NonTrivial", sizeInBits = 64, elements = #next>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #list, elements = #llvm.di_subrange<count = 4 : i64, lowerBound = -1 : i64>>
#type = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #int>
#outer = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #file, name = "outer", file = #file, line = 3, scopeLine = 3, subprogramFlags = "Definition|Optimized", type = #type>
#inner = #llvm.di_subprogram<id = distinct[3]<>, compileUnit = #unit, scope = #file, name = "inner", file = #file, line = 9, subprogramFlags = Definition, type = #type>
#block = #llvm.di_lexical_block<scope = #outer, file = #file, line = 4, column = 3>
#argument = #llvm.di_local_variable<scope = #outer, name = "n", file = #file, line = 3, arg = 1, type = #int>
#local = #llvm.di_local_variable<scope = #block, name = "cell", file = #file, line = 4, type = #int>
#label = #llvm.di_label<scope = #outer, name = "end", file = #file, line = 6>
#lists = #llvm.di_global_variable<scope = #unit, name = "lists", file = #file, line = 2, type = #array, isDefined = true>

llvm.mlir.global internal @lists() {dbg_exprs = [#llvm.di_global_variable_expression<var = #lists>]} : !llvm.array<4 x ptr>

llvm.func @outer(%n: i32) {
  llvm.intr.dbg.value #argument #llvm.di_expression<[DW_OP_plus_uconst(4), DW_OP_stack_value]> = %n : i32 loc("list.c":3:16)
  %cell = llvm.alloca %n x i32 : (i32) -> !llvm.ptr loc(fused<#block>["list.c":4:7])
  llvm.intr.dbg.declare #local = %cell : !llvm.ptr loc(unknown)
  llvm.store %n, %cell : i32, !llvm.ptr loc(callsite(fused<#inner>["list.c":10:3] at "call"("list.c":5:3)))
  llvm.call @plain() : () -> () loc(unknown)
  llvm.intr.dbg.label #label loc("list.c":6:1)
  llvm.return loc("list.c":7:70000)
} loc(fused<#outer>["list.c":3:1])

llvm.func @plain() {
  llvm.return loc("list.c":20:1)
}
