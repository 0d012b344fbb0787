// RUN: --mlir-to-llvmir

module attributes {llvm.target_triple = "x86_64-linux", llvm.data_layout = "e", llvm.module_asm = ["# \22"], llvm.ident = "me"} {
  llvm.comdat @groups {
    llvm.comdat_selector @group any
  }
  llvm.func linkonce_odr hidden @start() comdat(@groups::@group) {
    llvm.return
  }
  llvm.mlir.global_ctors ctors = [@start], priorities = [1 : i32], data = [#llvm.zero]
  llvm.mlir.global_ctors ctors = [@start], priorities = [2 : i32], data = [#llvm.zero]
  llvm.linker_options ["-lm"]
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]
}
