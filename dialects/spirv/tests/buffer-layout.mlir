// RUN: --split-input-file --verify-diagnostics --spirv-lower-abi-attrs

// A uniform buffer rounds arrays, structs and matrices up to 16 bytes. What is given decides the rest.
// The struct around %pushed says that it is a block, since its like is a member of !data.
!data = !spirv.struct<(f32, !spirv.array<2 x f32>, !spirv.struct<(f32)>, f32, !spirv.matrix<2 x vector<2xf32>>, f32)>
!given = !spirv.struct<(!spirv.matrix<2 x vector<3xf32>> [RowMajor], f32, !spirv.matrix<2 x vector<2xf32>> [MatrixStride=32], f32)>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @main(
    %uniform: !spirv.ptr<!data, Uniform> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>},
    %storage: !spirv.ptr<!data, StorageBuffer> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>},
    %older: !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32>), BufferBlock>, Uniform> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 2)>},
    %given: !spirv.ptr<!given, StorageBuffer> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 3)>},
    %bare: !spirv.ptr<!spirv.rtarray<f32>, StorageBuffer> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 4)>},
    %pushed: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 5), PushConstant>}
  ) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
    spirv.Return
  }
}

// -----

// A whole value changes its layout by a logical copy.
!pair = !spirv.struct<(f32, !spirv.array<2 x i32>)>
!buffer = !spirv.ptr<!pair, StorageBuffer>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @main(%buffer: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
    %local = spirv.Variable : !spirv.ptr<!pair, Function>
    spirv.CopyMemory "Function" %local, "StorageBuffer" %buffer ["Volatile"] : !pair
    %pair = spirv.Load "Function" %local : !pair
    spirv.Store "StorageBuffer" %buffer, %pair : !pair
    spirv.Return
  }
}

// -----

// Before SPIR-V 1.4, it is taken apart.
!pair = !spirv.struct<(f32, !spirv.array<2 x i32>)>
!buffer = !spirv.ptr<!pair, StorageBuffer>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @main(%buffer: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
    %local = spirv.Variable : !spirv.ptr<!pair, Function>
    spirv.CopyMemory "Function" %local, "StorageBuffer" %buffer ["Volatile"] : !pair
    %pair = spirv.Load "Function" %local : !pair
    spirv.Store "StorageBuffer" %buffer, %pair : !pair
    spirv.Return
  }
}

// -----

// A callee takes the new type.
!list = !spirv.array<2 x f32>
!buffer = !spirv.ptr<!spirv.struct<(!list)>, StorageBuffer>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @get(%buffer: !buffer) -> !list "None" {
    %zero = spirv.Constant 0 : i32
    %member = spirv.AccessChain %buffer[%zero] : !buffer, i32 -> !spirv.ptr<!list, StorageBuffer>
    %list = spirv.Load "StorageBuffer" %member : !list
    spirv.ReturnValue %list : !list
  }
  spirv.func @main(%buffer: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
    %list = spirv.FunctionCall @get(%buffer) : (!buffer) -> !list
    spirv.Return
  }
}

// -----

!buffer = !spirv.ptr<!spirv.struct<(f32)>, StorageBuffer>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @use(%buffer: !buffer) "None" {
    spirv.Return
  }
  spirv.func @other(%buffer: !buffer) "None" {
    // expected-error @+1 {{give the argument's type its offsets and strides}}
    spirv.FunctionCall @use(%buffer) : (!buffer) -> ()
    spirv.Return
  }
  spirv.func @main(%buffer: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
    spirv.FunctionCall @use(%buffer) : (!buffer) -> ()
    spirv.Return
  }
}

// -----

!buffer = !spirv.ptr<!spirv.struct<(f32)>, StorageBuffer>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @main(%buffer: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
    // expected-error @+1 {{give the argument's type its offsets and strides}}
    spirv.Branch ^next(%buffer : !buffer)
  ^next(%same: !buffer):
    spirv.Return
  }
}

// -----

!buffer = !spirv.ptr<!spirv.struct<endless, (!spirv.struct<endless>)>, StorageBuffer>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  // expected-error @+1 {{cannot nest more than 255 structs}}
  spirv.func @main(%buffer: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    spirv.Return
  }
}
