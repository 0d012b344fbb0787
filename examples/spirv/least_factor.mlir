// Replaces each number in a buffer by its least prime factor, or by 0 if it is below 2. It shows a loop, a `break`
// with a value, and an early return.
//
//   terrace translate --serialize-spirv examples/spirv/least_factor.mlir -o least_factor.spv

!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
!number = !spirv.ptr<i32, StorageBuffer>

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @numbers bind(0, 0) : !buffer
  spirv.GlobalVariable @position built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>

  spirv.func @least_factor(%n: i32) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %two = spirv.Constant 2 : i32
    %factor = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%two : i32)
    ^header(%candidate: i32):
      %square = spirv.IMul %candidate, %candidate : i32
      %is_possible = spirv.ULessThanEqual %square, %n : i32
      spirv.BranchConditional %is_possible, ^try, ^done(%n : i32)
    ^try:
      %rest = spirv.UMod %n, %candidate : i32
      %divides = spirv.IEqual %rest, %zero : i32
      // No branch can leave a region, so a selection with a `break` is marked in place.
      %selection = spirv.mlir.diverge "None"
      spirv.BranchConditional %divides, ^break, ^go_on
    ^break:
      spirv.Branch ^done(%candidate : i32)
    ^go_on:
      spirv.mlir.converge %selection
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %candidate, %one : i32
      spirv.Branch ^header(%next : i32)
    ^done(%found: i32):
      spirv.mlir.merge %found : i32
    }
    spirv.ReturnValue %factor : i32
  }

  spirv.func @main() "None" {
    %position_address = spirv.mlir.addressof @position : !spirv.ptr<vector<3xi32>, Input>
    %position = spirv.Load "Input" %position_address : vector<3xi32>
    %index = spirv.CompositeExtract %position[0 : i32] : vector<3xi32>
    %numbers = spirv.mlir.addressof @numbers : !buffer
    %zero = spirv.Constant 0 : i32
    %two = spirv.Constant 2 : i32
    %place = spirv.AccessChain %numbers[%zero, %index] : !buffer, i32, i32 -> !number
    %n = spirv.Load "StorageBuffer" %place : i32
    %is_small = spirv.ULessThan %n, %two : i32
    spirv.mlir.selection {
      spirv.BranchConditional %is_small, ^small, ^merge
    ^small:
      spirv.Store "StorageBuffer" %place, %zero : i32
      spirv.Return
    ^merge:
      spirv.mlir.merge
    }
    %factor = spirv.FunctionCall @least_factor(%n) : (i32) -> i32
    spirv.Store "StorageBuffer" %place, %factor : i32
    spirv.Return
  }

  spirv.EntryPoint "GLCompute" @main, @position
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
