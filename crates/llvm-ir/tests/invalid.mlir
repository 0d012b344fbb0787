// RUN: --mlir-to-llvmir --split-input-file --verify-diagnostics --allow-unregistered-dialect

llvm.func @foreign_op() {
  // expected-error @+1 {{lower this one first}}
  %0:2 = "toy.pair"() : () -> (i32, i32)
  llvm.return
}

// -----

// expected-error @+1 {{no modules inside of modules}}
module {}
llvm.func @f()

// -----

// expected-error @+1 {{'nvvm.kernel' affects the generated code}}
llvm.func @kernel() attributes {nvvm.kernel}

// -----

// expected-error @+1 {{cannot be empty or hold a zero byte}}
llvm.func @"a\00b"()

// -----

// expected-error @+1 {{'noinline' cannot have this value}}
llvm.func @f() attributes {passthrough = [["noinline", "1"]]}

// -----

// expected-error @+1 {{the 3 elements of}}
llvm.mlir.global @short(dense<[1, 2, 3]> : tensor<3xi32>) : !llvm.array<4 x i32>

// -----

// expected-error @+1 {{too many elements}}
llvm.mlir.global @huge(dense<1> : tensor<4000000000xi32>) : !llvm.array<4000000000 x i32>

// -----

// expected-error @+1 {{no data for the resource 'missing'}}
llvm.mlir.global @blob(dense_resource<missing> : tensor<2xi32>) : !llvm.array<2 x i32>

// -----

llvm.mlir.global @square() : i64 {
  %0 = llvm.mlir.addressof @square : !llvm.ptr
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  // expected-error @+1 {{cannot compute this in the initial value}}
  %2 = llvm.mul %1, %1 : i64
  llvm.return %2 : i64
}

// -----

llvm.func @misaligned(%p: !llvm.ptr) {
  // expected-error @+1 {{power of two}}
  %0 = llvm.load %p {alignment = 3} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @computed_jump(%p: !llvm.ptr, %a: i32, %b: i32) {
  // expected-error @+1 {{different values to one block}}
  llvm.indirectbr %p : !llvm.ptr, [^target(%a : i32), ^target(%b : i32)]
^target(%x: i32):
  llvm.return
}

// -----

llvm.comdat @first {
  llvm.comdat_selector @group any
}
llvm.comdat @second {
  // expected-error @+1 {{a selector of this name}}
  llvm.comdat_selector @group largest
}
