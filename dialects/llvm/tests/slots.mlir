// RUN: --split-input-file --sroa --mem2reg --canonicalize

#variable = #llvm.di_local_variable<scope = #llvm.di_file<"a.c" in "">, name = "x">
llvm.func @merged(%c: i1, %x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #variable = %slot : !llvm.ptr
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.store %one, %slot : i32, !llvm.ptr
  llvm.cond_br %c, ^write, ^read
^write:
  llvm.store %x, %slot : i32, !llvm.ptr
  llvm.br ^read
^read:
  %0 = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %0 : i32
}

llvm.func @reinterpreted(%byte: i8, %low: f16) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %eight = llvm.mlir.constant(8 : i32) : i32
  %slot = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  "llvm.intr.memset"(%slot, %byte, %eight) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  llvm.store %low, %slot : f16, !llvm.ptr
  %0 = llvm.load %slot : !llvm.ptr -> f32
  llvm.return %0 : f32
}

// The second field is at byte 8, and the source need not be aligned.
llvm.func @copied_in(%source: !llvm.ptr) -> i64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i32, i64)> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%slot, %source) <{isVolatile = false, len = 16}> : (!llvm.ptr, !llvm.ptr) -> ()
  %field = llvm.getelementptr %slot[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %0 = llvm.load %field : !llvm.ptr -> i64
  llvm.return %0 : i64
}

llvm.func @padding_is_copied_too(%source: !llvm.ptr, %target: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i8, i32)> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%slot, %source) <{isVolatile = false, len = 8}> : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.intr.memcpy.inline"(%target, %slot) <{isVolatile = false, len = 8}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

llvm.func @escaping_field(%out: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<2 x i64> : (i32) -> !llvm.ptr
  %field = llvm.getelementptr %slot[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i64>
  llvm.store %field, %out : !llvm.ptr, !llvm.ptr
  llvm.return
}

llvm.func @part_stays_aligned() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<2 x i32> {alignment = 16} : (i32) -> !llvm.ptr
  %first = llvm.getelementptr %slot[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i32>
  %0 = llvm.load volatile %first {alignment = 16} : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// -----

module attributes {llvm.data_layout = "E-i64:64"} {
  llvm.func @big_endian(%x: i32) -> i8 {
    %slot = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
    llvm.store %x, %slot : i32, !llvm.ptr
    %0 = llvm.load %slot : !llvm.ptr -> i8
    llvm.return %0 : i8
  }
}

// -----

llvm.func @endless_type(%source: !llvm.ptr, %n: i32) {
  %slot = llvm.alloca %n x !llvm.struct<"endless", (struct<"endless">)> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%slot, %source) <{isVolatile = false, len = 8}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

llvm.func @endless_member(%x: i8, %n: i32) {
  %slot = llvm.alloca %n x !llvm.struct<"endless", (struct<"endless">)> : (i32) -> !llvm.ptr
  %0 = llvm.load volatile %slot : !llvm.ptr -> i8
  %1 = llvm.alloca %n x !llvm.struct<"endless", (struct<"endless">)> : (i32) -> !llvm.ptr
  %2 = llvm.load %1 : !llvm.ptr -> !llvm.struct<"endless", (struct<"endless">)>
  llvm.store %2, %slot : !llvm.struct<"endless", (struct<"endless">)>, !llvm.ptr
  llvm.return
}
