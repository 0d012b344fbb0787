// RUN: --mlir-to-llvmir

#scope = #llvm.alias_scope<id = distinct[0]<>, domain = <id = distinct[1]<>>, description = "a \22scope\22">

llvm.func @values(%i: i32, %f: f32, %v: vector<4xf32>) {
  %0 = llvm.add %i, %i overflow<nsw, nuw> : i32
  %1 = llvm.sdiv exact %0, %i : i32
  %2 = llvm.fmul %f, %f {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
  %3 = llvm.fcmp "_true" %2, %f : f32
  %4 = llvm.select %3, %i, %1 {fastmathFlags = #llvm.fastmath<fast>} : i1, i32
  %5 = llvm.zext nneg %4 : i32 to i64
  %6 = llvm.shufflevector %v, %v [7, -1] : vector<4xf32>
  llvm.return
}

llvm.func @memory(%p: !llvm.ptr {llvm.noalias, llvm.align = 8 : i64}, %i: i32) {
  %0 = llvm.alloca %i x f64 {alignment = 16} : (i32) -> !llvm.ptr<5>
  %1 = llvm.getelementptr inbounds|nuw %p[%i, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, i32)>
  %2 = llvm.load volatile %1 atomic syncscope("agent") acquire {alignment = 4, alias_scopes = [#scope]} : !llvm.ptr -> i32
  llvm.store %2, %p {nontemporal, noalias_scopes = [#scope]} : i32, !llvm.ptr
  %3 = llvm.atomicrmw _xor %p, %i monotonic : !llvm.ptr, i32
  %4 = llvm.cmpxchg weak %p, %i, %3 acq_rel monotonic : !llvm.ptr, i32
  llvm.return
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func internal fastcc @calls(%p: !llvm.ptr, %i: i8 {llvm.signext})
    attributes {no_inline, target_cpu = "x\22y", passthrough = ["cold", "own", ["alignstack", "16"]]} {
  %0 = llvm.call @printf(%p, %i) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i8) -> i32
  llvm.call fastcc tail %p(%i) ["deopt"(%0 : i32)] {no_unwind} : !llvm.ptr, (i8 {llvm.signext}) -> ()
  %1 = llvm.inline_asm has_side_effects "bswap $0\0A", "=r,0" %0 : (i32) -> i32
  llvm.return
}

llvm.func @intrinsics(%p: !llvm.ptr<1>, %i: i64, %v: vector<[4]xf32>, %mask: vector<[4]xi1>, %d: f64) {
  %0 = llvm.intr.sqrt(%v) {fastmathFlags = #llvm.fastmath<fast>} : (vector<[4]xf32>) -> vector<[4]xf32>
  %1 = llvm.intr.masked.load %p, %mask {alignment = 4 : i32} : (!llvm.ptr<1>, vector<[4]xi1>) -> vector<[4]xf32>
  %2 = llvm.intr.frexp(%d) : (f64) -> !llvm.struct<(f64, i32)>
  %3 = llvm.intr.experimental.constrained.fptrunc %d upward strict : f64 to f32
  %4 = llvm.intr.invariant.start 16, %p : !llvm.ptr<1>
  "llvm.intr.memcpy"(%p, %p, %i) <{isVolatile = true}> : (!llvm.ptr<1>, !llvm.ptr<1>, i64) -> ()
  llvm.intr.experimental.noalias.scope.decl #scope
  %5 = llvm.call_intrinsic "llvm.canonicalize"(%d) : (f64) -> f64
  llvm.return
}
