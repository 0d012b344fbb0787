// RUN: --canonicalize --cse

!pair = !spirv.struct<(i32, i32)>
!nested = !spirv.array<2 x vector<2xi32>>

// The sum comes first, and then the carry.
func.func @add_zero_with_carry(%x: i32) -> !pair {
  %zero = spirv.Constant 0 : i32
  %0 = spirv.IAddCarry %x, %zero : !pair
  return %0 : !pair
}

func.func @high_half() -> i32 {
  %big = spirv.Constant -2 : i32
  %0 = spirv.UMulExtended %big, %big : !pair
  %1 = spirv.CompositeExtract %0[1 : i32] : !pair
  return %1 : i32
}

// Only an insertion elsewhere can be looked past.
func.func @overlapping_insertions(%whole: !nested, %row: vector<2xi32>, %x: i32) -> (i32, vector<2xi32>, vector<2xi32>) {
  %0 = spirv.CompositeInsert %x, %whole[0 : i32, 1 : i32] : i32 into !nested
  %1 = spirv.CompositeInsert %row, %0[0 : i32] : vector<2xi32> into !nested
  %2 = spirv.CompositeInsert %x, %1[1 : i32, 0 : i32] : i32 into !nested
  %3 = spirv.CompositeInsert %x, %2[0 : i32, 0 : i32] : i32 into !nested
  %a = spirv.CompositeExtract %1[0 : i32, 1 : i32] : !nested
  %b = spirv.CompositeExtract %2[0 : i32] : !nested
  %c = spirv.CompositeExtract %3[0 : i32] : !nested
  return %a, %b, %c : i32, vector<2xi32>, vector<2xi32>
}

func.func @part_of_flat_constant() -> i32 {
  %0 = spirv.Constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi32> : !spirv.array<2 x !spirv.array<3 x i32>>
  %1 = spirv.CompositeExtract %0[1 : i32, 1 : i32] : !spirv.array<2 x !spirv.array<3 x i32>>
  return %1 : i32
}

func.func @modulos(%x: i32) -> (i32, i32) {
  %four = spirv.Constant 4 : i32
  %twelve = spirv.Constant 12 : i32
  %0 = spirv.UMod %x, %twelve : i32
  %1 = spirv.UMod %0, %four : i32
  %2 = spirv.UMod %x, %four : i32
  %3 = spirv.UMod %2, %twelve : i32
  return %1, %3 : i32, i32
}

func.func @logic(%x: i32, %y: i32) -> (i1, f32) {
  %0 = spirv.IEqual %x, %y : i32
  %1 = spirv.LogicalNot %0 : i1
  %2 = spirv.Bitcast %x : i32 to vector<2xi16>
  %3 = spirv.Bitcast %2 : vector<2xi16> to f32
  return %1, %3 : i1, f32
}

func.func @chains(%p: !spirv.ptr<!nested, Uniform>, %i: i32) -> (!spirv.ptr<i32, Uniform>, !spirv.ptr<i32, Uniform>) {
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!nested, Uniform>, i32 -> !spirv.ptr<vector<2xi32>, Uniform>
  %1 = spirv.AccessChain %0[%i] : !spirv.ptr<vector<2xi32>, Uniform>, i32 -> !spirv.ptr<i32, Uniform>
  %2 = spirv.AccessChain %0[%i] {non_uniform} : !spirv.ptr<vector<2xi32>, Uniform>, i32 -> !spirv.ptr<i32, Uniform>
  return %1, %2 : !spirv.ptr<i32, Uniform>, !spirv.ptr<i32, Uniform>
}

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.SpecConstant @n = 1 : i32

  // The wrapped op neither folds nor gives way to the one before it.
  spirv.func @specialized(%p: !spirv.ptr<i32, Private>) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %n = spirv.mlir.referenceof @n : i32
    %0 = spirv.IMul %n, %n : i32
    spirv.Store "Private" %p, %0 : i32
    %1 = spirv.SpecConstantOperation wraps "spirv.IMul"(%n, %n) : (i32, i32) -> i32
    %2 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%1, %zero) : (i32, i32) -> i32
    spirv.ReturnValue %2 : i32
  }

  // Fewer invocations take part in the inner sum, and a volatile load happens even if it is unused.
  spirv.func @group(%c: i1, %x: i32, %p: !spirv.ptr<i32, Private>) -> i32 "None" {
    %unused = spirv.GroupUMax <Workgroup> <Reduce> %x : i32
    %outer = spirv.GroupIAdd <Workgroup> <Reduce> %x : i32
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^end
    ^then:
      %inner = spirv.GroupIAdd <Workgroup> <Reduce> %x : i32
      spirv.Store "Private" %p, %inner : i32
      %0 = spirv.Load "Private" %p ["Volatile"] : i32
      spirv.Branch ^end
    ^end:
      spirv.mlir.merge
    }
    spirv.ReturnValue %outer : i32
  }

  // Before SPIR-V 1.4, one condition cannot select a vector.
  spirv.func @stores(%c: i1, %x: f32, %y: f32, %p: !spirv.ptr<f32, Private>,
                     %v: vector<2xf32>, %w: vector<2xf32>, %q: !spirv.ptr<vector<2xf32>, Private>) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "Private" %p, %x ["Volatile"] : f32
      spirv.Branch ^end
    ^else:
      spirv.Store "Private" %p, %y ["Volatile"] : f32
      spirv.Branch ^end
    ^end:
      spirv.mlir.merge
    }
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "Private" %q, %v : vector<2xf32>
      spirv.Branch ^end
    ^else:
      spirv.Store "Private" %q, %w : vector<2xf32>
      spirv.Branch ^end
    ^end:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
