// RUN: --split-input-file --verify-diagnostics

// expected-error @+1 {{cannot hold !llvm.void}}
llvm.func @f(!llvm.array<2 x void>)

// -----

// expected-error @+1 {{cannot hold !llvm.token}}
llvm.func @f(!llvm.struct<(token)>)

// -----

// expected-error @+1 {{needs its fields}}
llvm.func @f(!llvm.struct<"a">)

// -----

// expected-error @+1 {{defined differently}}
llvm.func @f(!llvm.struct<"a", (i1)>, !llvm.struct<"a", opaque>)

// -----

// expected-error @+1 {{defined again}}
llvm.func @f(!llvm.struct<"a", (struct<"a", ()>)>)

// -----

// expected-error @+1 {{cannot take or return index}}
llvm.func @f(index)

// -----

// expected-error @+1 {{one result at most}}
llvm.func @f() -> (i1, i1)

// -----

// expected-error @+1 {{has no body}}
llvm.func internal @f()

// -----

// expected-error @+1 {{is for an LLVM pointer}}
llvm.func @f(i32 {llvm.noalias})

// -----

// expected-error @+1 {{only an argument can have}}
llvm.func @f() -> (!llvm.ptr {llvm.sret = i8})

// -----

// expected-error @+1 {{did you mean}}
llvm.func @f() attributes {a = #llvm.di_basic_type<tag = DW_TAG_base_typ, name = "">}

// -----

// expected-error @+1 {{must start with '+' or '-'}}
llvm.func @f() attributes {target_features = #llvm.target_features<["avx"]>}

// -----

// expected-error @+1 {{no llvm.comdat_selector}}
llvm.func @f() comdat(@f)

// -----

// expected-error @+1 {{this string has type}}
llvm.mlir.global @g("abc") : !llvm.array<4 x i8>

// -----

// expected-error @+1 {{its value must be zero}}
llvm.mlir.global common @g(dense<[0, 1]> : tensor<2xi8>) : !llvm.array<2 x i8>

// -----

// expected-error @+1 {{power of two}}
llvm.mlir.global @g() {alignment = 3} : i8

// -----

// expected-error @+1 {{must return a value}}
llvm.mlir.alias @a : i8 { llvm.return }

// -----

// expected-error @+1 {{one priority}}
llvm.mlir.global_ctors ctors = [@f], priorities = [], data = []

// -----

// expected-error @+1 {{no entry of an LLVM data layout}}
module attributes {llvm.data_layout = "e-i64"} {}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{cannot have type f32}}
  %0 = llvm.mlir.constant(1) : f32
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{number of elements}}
  %0 = llvm.mlir.constant(dense<0> : tensor<3xi8>) : !llvm.array<2 x vector<2xi8>>
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{must widen}}
  %0 = llvm.sext %i : i32 to i32
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{only one of them holds pointers}}
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{must be a constant}}
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{no member at position 1}}
  %0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{needs an 'alignment'}}
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> i8
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{cannot have the ordering}}
  llvm.store %i, %p atomic acquire {alignment = 4} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{needs a float}}
  %0 = llvm.atomicrmw fadd %p, %i monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{no weaker than 'acquire'}}
  llvm.fence monotonic
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{takes 2 arguments, but is given 1}}
  llvm.call @f(%i) : (i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{returns !llvm.void, not i8}}
  %0 = llvm.call @f(%i, %p) : (i32, !llvm.ptr) -> i8
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{there is no symbol 'g'}}
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{no block with the tag 2}}
  %0 = llvm.blockaddress <function = @f, tag = <id = 2>> : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{needs a 'personality'}}
  %0 = llvm.landingpad cleanup : i8
  llvm.return
}

// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{starts with 'llvm.'}}
  llvm.call_intrinsic "abs"() : () -> ()
  llvm.return
}
