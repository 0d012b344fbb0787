// RUN: --mlir-to-llvmir

llvm.func @two_edges_to_one_block(%c: i1, %a: i32, %b: i32) -> i32 {
  llvm.cond_br %c weights([3, 1]), ^join(%a : i32), ^join(%b : i32)
^join(%x: i32):
  llvm.switch %x : i32, ^exit(%a : i32) [1: ^exit(%a : i32), -2: ^exit(%x : i32)]
^orphan(%never: i32):
  llvm.br ^exit(%never : i32)
^exit(%y: i32):
  llvm.return %y : i32
}

llvm.func @computed_jump() {
  %0 = llvm.blockaddress <function = @computed_jump, tag = <id = 4>> : !llvm.ptr
  llvm.indirectbr %0 : !llvm.ptr, [^target]
^target:
  llvm.blocktag <id = 4>
  llvm.br ^target {loop_annotation = #llvm.loop_annotation<mustProgress = true, unroll = <count = 4 : i32>>}
}

llvm.func @personality(...) -> i32
llvm.func @catches() -> i32 attributes {personality = @personality} {
  %null = llvm.mlir.zero : !llvm.ptr
  %0 = llvm.invoke @catches() to ^fine unwind ^thrown : () -> i32
^fine:
  llvm.return %0 : i32
^thrown:
  %1 = llvm.landingpad cleanup (catch %null : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %1 : !llvm.struct<(ptr, i32)>
}
