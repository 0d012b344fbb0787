// RUN: --mlir-print-debuginfo
// RUN: --mlir-print-debuginfo --mlir-print-local-scope

#file = #llvm.di_file<"list.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = false,
  emissionKind = Full, nameTableKind = GNU>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#next = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self, dwarfAddressSpace = 0>
#list = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "list",
  flags = "Public|NonTrivial", elements = #int, #next, #llvm.di_subrange<count = 2>>
#walk = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #file, name = "walk",
  subprogramFlags = "Definition|Optimized", type = <callingConvention = DW_CC_normal, types = #llvm.di_null_type, #list>,
  retainedNodes = #llvm.di_label<scope = #file, name = "early">>
#block = #llvm.di_lexical_block<scope = #walk, line = 3>
#item = #llvm.di_local_variable<scope = #block, name = "item", type = #list, flags = Public>
#total = #llvm.di_global_variable<name = "total", file = #file, line = 1, type = #int, isDefined = true>

#scope = #llvm.alias_scope<id = distinct[3]<>, domain = <id = "walk">>
#group = #llvm.access_group<id = distinct[4]<>>
#char = #llvm.tbaa_type_desc<id = "char", members = {<#llvm.tbaa_root<id = "C">, 0>}>
#tag = #llvm.tbaa_tag<base_type = #char, access_type = #char, offset = 0, constant = true>
#loop = #llvm.loop_annotation<mustProgress = true, unroll = <count = 4 : i32, followupAll = <isVectorized = true>>,
  startLoc = loc(fused<#walk>["list.c":3:1]), parallelAccesses = #group>

module {
  llvm.mlir.global @total() {dbg_exprs = [#llvm.di_global_variable_expression<var = #total, expr = <>>]} : i32 loc(unknown)
  llvm.func @walk(%p: !llvm.ptr loc(unknown)) {
    llvm.intr.experimental.noalias.scope.decl #scope loc(unknown)
    llvm.intr.dbg.declare #item = %p : !llvm.ptr loc(unknown)
    llvm.br ^loop loc(unknown)
  ^loop:
    %0 = llvm.load %p {access_groups = [#group], alias_scopes = [#scope], tbaa = [#tag]} : !llvm.ptr -> i8 loc(unknown)
    llvm.intr.dbg.value #item #llvm.di_expression<[DW_OP_LLVM_convert(8, DW_ATE_signed), DW_OP_consts(-1), DW_OP_plus]>
      = %0 : i8 loc(unknown)
    llvm.br ^loop {loop_annotation = #loop} loc(unknown)
  } loc(fused<#walk>["list.c":2:1])
} loc(unknown)
