// RUN: --mlir-to-llvmir --split-input-file

// A loop keeps its place in the source, and Microsoft's debuggers get their format.
#file = #llvm.di_file<"a.c" in "/">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = true, emissionKind = Full>
#function = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "spin", file = #file, subprogramFlags = Definition>
#start = loc(fused<#function>["a.c":3:5])
#end = loc(fused<#function>["a.c":7:1])

module attributes {llvm.target_triple = "x86_64-pc-windows-msvc"} {
  llvm.func @spin() {
    llvm.br ^again loc(#start)
  ^again:
    llvm.br ^again {loop_annotation = #llvm.loop_annotation<mustProgress = true, startLoc = #start, endLoc = #end>} loc(#end)
  } loc(#start)
}

// -----

// Without a compile unit there is still a version.
#file = #llvm.di_file<"b.c" in "/">
#variable = #llvm.di_global_variable<scope = #file, name = "count", file = #file, line = 1, type = #llvm.di_basic_type<name = "int">>
llvm.mlir.global external @count() {dbg_exprs = [#llvm.di_global_variable_expression<var = #variable, expr = <>>]} : i32
