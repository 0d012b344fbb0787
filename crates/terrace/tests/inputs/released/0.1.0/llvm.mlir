module {
  llvm.comdat @groups {
    llvm.comdat_selector @shared largest
  }
  llvm.mlir.global private unnamed_addr constant @text("hi\00") {addr_space = 0 : i32}
  llvm.mlir.global weak hidden thread_local @counter(3 : i32) comdat(@groups::@shared) {addr_space = 0 : i32, alignment = 16 : i64} : i32
  llvm.mlir.global external @table() {addr_space = 2 : i32} : !llvm.array<1 x ptr> {
    %0 = llvm.mlir.poison : !llvm.array<1 x ptr>
    %1 = llvm.mlir.addressof @text : !llvm.ptr
    %2 = llvm.insertvalue %1, %0[0] : !llvm.array<1 x ptr> 
    llvm.return %2 : !llvm.array<1 x ptr>
  }
  llvm.mlir.alias internal local_unnamed_addr @other : i32 {
    %0 = llvm.mlir.addressof @counter : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.mlir.ifunc weak protected @chosen : !llvm.func<void ()>, !llvm.ptr @choose
  llvm.mlir.ifunc external @plain : !llvm.func<void ()>, !llvm.ptr @choose
  llvm.mlir.global_ctors ctors = [@choose], priorities = [7 : i32], data = [#llvm.zero]
  llvm.mlir.global_dtors dtors = [@choose], priorities = [7 : i32], data = [@counter]
  llvm.linker_options ["-lm"]
  llvm.module_flags [#llvm.mlir.module_flag<max, "level", 2 : i32>]
  llvm.func @printf(!llvm.ptr {llvm.nocapture}, ...) -> (i32 {llvm.noundef, llvm.range = #llvm.constant_range<i32, -1, 99>})
  llvm.func linkonce_odr protected unnamed_addr coldcc @choose() -> !llvm.ptr vscale_range(1, 4) comdat(@groups::@shared) attributes {frame_pointer = #llvm.framePointerKind<"non-leaf">, target_features = #llvm.target_features<["+avx", "-fma"]>} {
    %0 = llvm.dso_local_equivalent @printf : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func @values(%arg0: i32, %arg1: f32, %arg2: vector<4xf32>, %arg3: !llvm.ptr) {
    %0 = llvm.mlir.constant([1 : i8, 2.000000e+00 : f32]) : !llvm.struct<(i8, f32)>
    %1 = llvm.mul %arg0, %arg0 overflow<nsw, nuw> : i32
    %2 = llvm.sdiv exact %1, %arg0 : i32
    %3 = llvm.or disjoint %2, %arg0 : i32
    %4 = llvm.fdiv %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nnan, arcp>} : f32
    %5 = llvm.fcmp "_true" %arg2, %arg2 : vector<4xf32>
    %6 = llvm.select %5, %arg2, %arg2 : vector<4xi1>, vector<4xf32>
    %7 = llvm.zext nneg %3 : i32 to i64
    %8 = llvm.trunc %7 overflow<nsw> : i64 to i8
    %9 = llvm.inttoptr %7 dereferenceable<bytes = 4, mayBeNull = true> : i64 to !llvm.ptr
    %10 = llvm.icmp "ult" %9, %arg3 : !llvm.ptr
    %11 = llvm.extractvalue %0[1] : !llvm.struct<(i8, f32)> 
    %12 = llvm.insertelement %11, %arg2[%8 : i8] : vector<4xf32>
    %13 = llvm.shufflevector %12, %arg2 [7, -1] : vector<4xf32> 
    llvm.return
  }
  llvm.func @memory(%arg0: i64, %arg1: i32) {
    %0 = llvm.alloca inalloca %arg0 x !llvm.struct<(i32, array<4 x i32>)> {alignment = 32 : i64} : (i64) -> !llvm.ptr
    %1 = llvm.getelementptr inbounds|nuw %0[-1, 1, %arg0] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i32, array<4 x i32>)>
    %2 = llvm.load volatile %1 atomic syncscope("agent") acquire invariant {alignment = 4 : i64} : !llvm.ptr -> i32
    llvm.store %2, %1 invariant_group {nontemporal} : i32, !llvm.ptr
    %3 = llvm.atomicrmw _xor %1, %arg1 seq_cst : !llvm.ptr, i32
    %4 = llvm.cmpxchg weak %1, %3, %arg1 acq_rel monotonic : !llvm.ptr, i32
    llvm.fence release
    llvm.return
  }
  llvm.func @control(%arg0: i1, %arg1: i8, %arg2: !llvm.ptr) attributes {personality = @printf} {
    %0 = llvm.call tail @printf(%arg2, %arg1) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr {llvm.nonnull}, i8) -> i32
    llvm.call fastcc %arg2(%0) ["deopt"(%arg0, %arg1 : i1, i8), "cold"()] : !llvm.ptr, (i32) -> ()
    llvm.call_intrinsic "llvm.donothing"() : () -> ()
    llvm.inline_asm has_side_effects asm_dialect = intel "nop", "r" %arg1 : (i8) -> ()
    llvm.cond_br %arg0 weights([3, 1]), ^bb1, ^bb2(%arg1 : i8)
  ^bb1:  // 2 preds: ^bb0, ^bb1
    llvm.switch %arg1 : i8, ^bb3 [
      -1: ^bb2(%arg1 : i8),
      4: ^bb1
    ]
  ^bb2(%1: i8):  // 3 preds: ^bb0, ^bb1, ^bb2
    llvm.blocktag <id = 1>
    %2 = llvm.blockaddress <function = @control, tag = <id = 1>> : !llvm.ptr
    llvm.indirectbr %2 : !llvm.ptr, [
    ^bb2(%1 : i8),
    ^bb3
    ]
  ^bb3:  // 2 preds: ^bb1, ^bb2
    llvm.invoke %arg2() to ^bb5 unwind ^bb4 : !llvm.ptr, () -> ()
  ^bb4:  // pred: ^bb3
    %3 = llvm.landingpad cleanup : i64
    llvm.resume %3 : i64
  ^bb5:  // pred: ^bb3
    llvm.unreachable
  }
  llvm.func @intrinsics(%arg0: i32, %arg1: f64, %arg2: vector<4xf32>, %arg3: vector<4xi1>, %arg4: !llvm.ptr, %arg5: i1) {
    %0 = llvm.intr.fma(%arg2, %arg2, %arg2) {fastmathFlags = #llvm.fastmath<fast>} : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %1 = llvm.intr.sincos(%arg1) : (f64) -> !llvm.struct<(f64, f64)>
    %2 = llvm.intr.experimental.constrained.fptrunc %arg1 upward strict : f64 to f32
    %3 = llvm.intr.masked.load %arg4, %arg3, %0 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
    %4 = llvm.intr.matrix.multiply %arg2, %3 {lhs_columns = 2 : i32, lhs_rows = 2 : i32, rhs_columns = 2 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %5 = llvm.intr.vector.extract %4[2] : vector<2xf32> from vector<4xf32>
    %6 = "llvm.intr.vp.fneg"(%arg2, %arg3, %arg0) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %7 = llvm.intr.coro.id %arg0, %arg4, %arg4, %arg4 : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
    %8 = llvm.intr.expect.with.probability %arg0, %arg0, 7.500000e-01 : i32
    llvm.intr.assume %arg5 ["align"(%arg4, %arg0 : !llvm.ptr, i32)] : i1
    llvm.intr.ubsantrap <{failureKind = 9 : i8}>
    llvm.return
  }
}

