#target = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>
!Buffer = !spirv.ptr<!spirv.struct<(!spirv.array<64 x f32, stride=4> [0])>, StorageBuffer>
!Number = !spirv.ptr<f32, StorageBuffer>

spirv.module Logical GLSL450 attributes {spirv.target_env = #target} {
  spirv.func @shade(%buffer: !Buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    %zero = spirv.Constant 0 : i32
    %half = spirv.Constant 0.5 : f32
    %place = spirv.AccessChain %buffer[%zero, %zero] : !Buffer, i32, i32 -> !Number
    %x = spirv.Load "StorageBuffer" %place : f32
    %root = spirv.GL.Sqrt %x : f32
    %empty = spirv.Undef : vector<2xf32>
    %first = spirv.CompositeInsert %x, %empty[0 : i32] : f32 into vector<2xf32>
    %pair = spirv.CompositeInsert %root, %first[1 : i32] : f32 into vector<2xf32>
    %squares = spirv.FMul %pair, %pair : vector<2xf32>
    %y = spirv.CompositeExtract %squares[1 : i32] : vector<2xf32>
    %is_dark = spirv.FOrdLessThan %y, %half : f32
    spirv.mlir.selection {
      spirv.BranchConditional %is_dark, ^lighten, ^merge
    ^lighten:
      %lighter = spirv.FAdd %y, %half : f32
      spirv.Store "StorageBuffer" %place, %lighter : f32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
