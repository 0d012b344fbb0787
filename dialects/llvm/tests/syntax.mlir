// RUN:
// RUN: --mlir-print-op-generic

llvm.comdat @groups {
  llvm.comdat_selector @shared largest
}
llvm.mlir.global private unnamed_addr constant @text("hi\00")
llvm.mlir.global weak hidden thread_local @counter(3 : i32) comdat(@groups::@shared) {alignment = 16} : i32
llvm.mlir.global @table() {addr_space = 2 : i32} : !llvm.array<1 x ptr> {
  %empty = llvm.mlir.poison : !llvm.array<1 x ptr>
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %full = llvm.insertvalue %text, %empty[0] : !llvm.array<1 x ptr>
  llvm.return %full : !llvm.array<1 x ptr>
}
llvm.mlir.alias internal local_unnamed_addr @other : i32 {
  %address = llvm.mlir.addressof @counter : !llvm.ptr
  llvm.return %address : !llvm.ptr
}
llvm.mlir.ifunc weak protected @chosen : !llvm.func<void ()>, !llvm.ptr @choose
llvm.mlir.ifunc @plain : !llvm.func<void ()>, !llvm.ptr @choose
llvm.mlir.global_ctors ctors = [@choose], priorities = [7 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [@choose], priorities = [7 : i32], data = [@counter]
llvm.linker_options ["-lm"]
llvm.module_flags [#llvm.mlir.module_flag<max, "level", 2 : i32>]

llvm.func @printf(!llvm.ptr {llvm.nocapture}, ...) -> (i32 {llvm.noundef, llvm.range = #llvm.constant_range<i32, -1, 99>})
llvm.func linkonce_odr protected unnamed_addr coldcc @choose() -> !llvm.ptr vscale_range(1, 4) comdat(@groups::@shared)
    attributes {frame_pointer = #llvm.framePointerKind<"non-leaf">, target_features = #llvm.target_features<["+avx", "-fma"]>} {
  %0 = llvm.dso_local_equivalent @printf : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

llvm.func @values(%i: i32, %f: f32, %v: vector<4xf32>, %p: !llvm.ptr) {
  %0 = llvm.mlir.constant([1 : i8, 2.0 : f32]) : !llvm.struct<(i8, f32)>
  %1 = llvm.mul %i, %i overflow<nuw, nsw> : i32
  %2 = llvm.sdiv exact %1, %i : i32
  %3 = llvm.or disjoint %2, %i : i32
  %4 = llvm.fdiv %f, %f {fastmathFlags = #llvm.fastmath<arcp, nnan>} : f32
  %5 = llvm.fcmp "_true" %v, %v : vector<4xf32>
  %6 = llvm.select %5, %v, %v : vector<4xi1>, vector<4xf32>
  %7 = llvm.zext nneg %3 : i32 to i64
  %8 = llvm.trunc %7 overflow<nsw> : i64 to i8
  %9 = llvm.inttoptr %7 dereferenceable<bytes = 4, mayBeNull = true> : i64 to !llvm.ptr
  %10 = llvm.icmp "ult" %9, %p : !llvm.ptr
  %11 = llvm.extractvalue %0[1] : !llvm.struct<(i8, f32)>
  %12 = llvm.insertelement %11, %v[%8 : i8] : vector<4xf32>
  %13 = llvm.shufflevector %12, %v [7, -1] : vector<4xf32>
  llvm.return
}

llvm.func @memory(%n: i64, %x: i32) {
  %0 = llvm.alloca inalloca %n x !llvm.struct<(i32, array<4 x i32>)> {alignment = 32} : (i64) -> !llvm.ptr
  %1 = llvm.getelementptr inbounds|nuw %0[-1, 1, %n] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i32, array<4 x i32>)>
  %2 = llvm.load volatile %1 atomic syncscope("agent") acquire invariant {alignment = 4} : !llvm.ptr -> i32
  llvm.store %2, %1 invariant_group {nontemporal} : i32, !llvm.ptr
  %3 = llvm.atomicrmw _xor %1, %x seq_cst : !llvm.ptr, i32
  %4 = llvm.cmpxchg weak %1, %3, %x acq_rel monotonic : !llvm.ptr, i32
  llvm.fence release
  llvm.return
}

llvm.func @control(%c: i1, %x: i8, %p: !llvm.ptr) attributes {personality = @printf} {
  %0 = llvm.call tail @printf(%p, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr {llvm.nonnull}, i8) -> i32
  llvm.call fastcc %p(%0) ["deopt"(%c, %x : i1, i8), "cold"()] : !llvm.ptr, (i32) -> ()
  llvm.call_intrinsic "llvm.donothing"() : () -> ()
  llvm.inline_asm has_side_effects asm_dialect = intel "nop", "r" %x : (i8) -> ()
  llvm.cond_br %c weights([3, 1]), ^switch, ^tagged(%x : i8)
^switch:
  llvm.switch %x : i8, ^invoke [255: ^tagged(%x : i8), 4: ^switch]
^tagged(%y: i8):
  llvm.blocktag <id = 1>
  %1 = llvm.blockaddress <function = @control, tag = <id = 1>> : !llvm.ptr
  llvm.indirectbr %1 : !llvm.ptr, [^tagged(%y : i8), ^invoke]
^invoke:
  llvm.invoke %p() to ^end unwind ^pad : !llvm.ptr, () -> ()
^pad:
  %null = llvm.landingpad cleanup : i64
  llvm.resume %null : i64
^end:
  llvm.unreachable
}

llvm.func @intrinsics(%i: i32, %f: f64, %v: vector<4xf32>, %m: vector<4xi1>, %p: !llvm.ptr, %c: i1) {
  %0 = llvm.intr.fma(%v, %v, %v) {fastmathFlags = #llvm.fastmath<fast>} : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %1 = llvm.intr.sincos(%f) : (f64) -> !llvm.struct<(f64, f64)>
  %2 = llvm.intr.experimental.constrained.fptrunc %f upward strict : f64 to f32
  %3 = llvm.intr.masked.load %p, %m, %0 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  %4 = llvm.intr.matrix.multiply %v, %3 {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
    : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %5 = llvm.intr.vector.extract %4[2] : vector<2xf32> from vector<4xf32>
  %6 = "llvm.intr.vp.fneg"(%v, %m, %i) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %7 = llvm.intr.coro.id %i, %p, %p, %p : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
  %8 = llvm.intr.expect.with.probability %i, %i, 0.75 : i32
  llvm.intr.assume %c ["align"(%p, %i : !llvm.ptr, i32)] : i1
  llvm.intr.ubsantrap <{failureKind = 9 : i8}>
  llvm.return
}
