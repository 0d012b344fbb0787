// Replaces each number n in a buffer by n * n + offset, where the offset is a specialization constant.
//
//   terrace translate --serialize-spirv examples/spirv/square.mlir -o square.spv

!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
!number = !spirv.ptr<i32, StorageBuffer>

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.SpecConstant @offset spec_id(0) = 7 : i32
  spirv.GlobalVariable @numbers bind(0, 0) : !buffer
  spirv.GlobalVariable @position built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>

  spirv.func @main() "None" {
    %position_address = spirv.mlir.addressof @position : !spirv.ptr<vector<3xi32>, Input>
    %position = spirv.Load "Input" %position_address : vector<3xi32>
    %index = spirv.CompositeExtract %position[0 : i32] : vector<3xi32>
    %numbers = spirv.mlir.addressof @numbers : !buffer
    %zero = spirv.Constant 0 : i32
    %place = spirv.AccessChain %numbers[%zero, %index] : !buffer, i32, i32 -> !number
    %n = spirv.Load "StorageBuffer" %place : i32
    %square = spirv.IMul %n, %n : i32
    %offset = spirv.mlir.referenceof @offset : i32
    %sum = spirv.IAdd %square, %offset : i32
    spirv.Store "StorageBuffer" %place, %sum : i32
    spirv.Return
  }

  spirv.EntryPoint "GLCompute" @main, @position
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
