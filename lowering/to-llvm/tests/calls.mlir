// RUN: --split-input-file --convert-to-llvm

func.func private @in_c(memref<?xf32>, i8 {llvm.signext}) -> memref<f32> attributes {llvm.emit_c_interface}

func.func @for_c(%m: memref<?xf32>, %k: i8) -> (memref<f32>, i8) attributes {llvm.emit_c_interface} {
  %r = call @in_c(%m, %k) : (memref<?xf32>, i8) -> memref<f32>
  return %r, %k : memref<f32>, i8
}

// -----

func.func @unranked(%m: memref<*xf32>) -> memref<*xf32> {
  %self = constant @unranked : (memref<*xf32>) -> memref<*xf32>
  %r = call_indirect %self(%m) : (memref<*xf32>) -> memref<*xf32>
  return %r : memref<*xf32>
}

// -----

func.func private @bare(memref<4xf32> {llvm.noalias}) -> memref<4xf32> attributes {llvm.bareptr}
func.func private @variadic(i32) attributes {func.varargs = true, llvm.linkage = #llvm.linkage<extern_weak>}
func.func private @stays(tensor<4xf32>)

func.func @conventions(%m: memref<4xf32>, %i: i32) -> memref<4xf32> {
  call @variadic(%i) : (i32) -> ()
  %r = call @bare(%m) : (memref<4xf32>) -> memref<4xf32>
  return %r : memref<4xf32>
}

// -----

// The use comes before the definition in the text, and the module has a `puts` of another type.
llvm.func @puts(!llvm.ptr) -> i32

func.func @branches(%n: index, %k: i32, %c: i1) -> index {
  cf.assert %c, "say \"no\""
  cf.assert %c, "say \"no\""
  cf.br ^define
^use(%a: index):
  %sum = arith.addi %a, %late : index
  return %sum : index
^define:
  %late = arith.muli %n, %n : index
  cf.switch %k : i32, [default: ^use(%n : index), 1: ^use(%late : index), 2: ^never]
^never:
  ub.unreachable
}

// -----

// What suits no lowered type is dropped.
func.func private @unsuited(index {llvm.noalias, llvm.signext}, memref<f32> {llvm.zeroext, llvm.nonnull}, vector<2x4xf32> {llvm.align = 4})
    -> (index {llvm.nonnull, llvm.noundef}) attributes {llvm.emit_c_interface}
