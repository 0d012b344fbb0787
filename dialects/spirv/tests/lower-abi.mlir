// RUN: --split-input-file --verify-diagnostics --spirv-lower-abi-attrs

!buffer = !spirv.ptr<!spirv.struct<(f16, !spirv.matrix<2 x vector<3xf32>>, !spirv.rtarray<vector<3xf32>>)>, StorageBuffer>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @id built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @fill_arg_0 : !spirv.ptr<i32, Private>
  spirv.func @index() -> i32 "None" {
    %0 = spirv.mlir.addressof @id : !spirv.ptr<i32, Input>
    %1 = spirv.Load "Input" %0 : i32
    spirv.ReturnValue %1 : i32
  }
  spirv.func @fill(%x: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>},
                   %buffer: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [16, 1, 1], subgroup_size = 8>} {
    %two = spirv.Constant 2 : i32
    %i = spirv.FunctionCall @index() : () -> i32
    %list = spirv.AccessChain %buffer[%two] : !buffer, i32 -> !spirv.ptr<!spirv.rtarray<vector<3xf32>>, StorageBuffer>
    %z = spirv.AccessChain %list[%i, %two] : !spirv.ptr<!spirv.rtarray<vector<3xf32>>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    spirv.Store "StorageBuffer" %z, %x : f32
    spirv.Return
  }
}

// -----

spirv.module Physical64 OpenCL attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.1, [Kernel, SubgroupDispatch], []>, #spirv.resource_limits<>>} {
  spirv.func @kernel(%x: f32) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<subgroup_size = 8>} {
    spirv.Return
  }
  spirv.ARM.Graph @graph(%in: !spirv.arm.tensor<2xi8> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>})
      -> (!spirv.arm.tensor<2xi8> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) attributes {entry_point = true} {
    spirv.ARM.GraphOutputs %in : !spirv.arm.tensor<2xi8>
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  // expected-error @+1 {{i1 cannot lie in a buffer}}
  spirv.func @f(%x: i1 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  // expected-error @+1 {{argument 1 needs a 'spirv.interface_var_abi'}}
  spirv.func @f(%x: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>}, %y: i32) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    spirv.Return
  }
}
