// RUN: --round-trip --split-input-file

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.SpecConstant @flag spec_id(1) = true
  spirv.SpecConstant @count spec_id(2) = -3 : si16
  spirv.SpecConstantComposite @pair (@count, @count) : vector<2xsi16>

  spirv.func @constants() "None" {
    %narrow = spirv.Constant -1 : i8
    %unsigned = spirv.Constant 255 : ui8
    %wide = spirv.Constant -2.5 : f64
    %flags = spirv.Constant dense<[true, false]> : vector<2xi1>
    %table = spirv.Constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32> : !spirv.array<2 x !spirv.array<2 x i32>>
    %ones = spirv.EXT.ConstantCompositeReplicate [1 : i32] : !spirv.array<2 x vector<2xi32>>
    %count = spirv.mlir.referenceof @count : si16
    %twice = spirv.SpecConstantOperation wraps "spirv.IAdd"(%count, %count) : (si16, si16) -> si16
    spirv.FunctionCall @sink(%narrow, %unsigned, %wide, %flags, %table, %ones, %twice)
      : (i8, ui8, f64, vector<2xi1>, !spirv.array<2 x !spirv.array<2 x i32>>, !spirv.array<2 x vector<2xi32>>, si16) -> ()
    spirv.Return
  }

  // A binary has its declarations before its definitions.
  spirv.func @sink(i8, ui8, f64, vector<2xi1>, !spirv.array<2 x !spirv.array<2 x i32>>, !spirv.array<2 x vector<2xi32>>, si16) "None"
    attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "sink", linkage_type = <Import>>}
}

// -----

// The struct of a buffer is a block without saying so, but a struct inside it is not.
!inner = !spirv.struct<(f32 [0])>
!outer = !spirv.struct<(!inner [0, NonWritable])>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @buffer bind(1, 2) {coherent} : !spirv.ptr<!outer, StorageBuffer>
  spirv.func @part(%part: !spirv.ptr<!inner, StorageBuffer>) "None" {
    spirv.Return
  }
}

// -----

// Structs that lead to themselves and to each other.
!list = !spirv.struct<List, (
  !spirv.ptr<!spirv.struct<List>, PhysicalStorageBuffer> [0],
  !spirv.ptr<!spirv.struct<Owner, (
    !spirv.ptr<!spirv.array<2 x !spirv.struct<List>, stride=16>, PhysicalStorageBuffer> [0]
  )>, PhysicalStorageBuffer> [8]
), Block>
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, PhysicalStorageBufferAddresses], []> {
  spirv.GlobalVariable @head : !spirv.ptr<!list, PushConstant>
}

// -----

// The length of the array is declared after the pointer to that.
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, PhysicalStorageBufferAddresses], []> {
  spirv.GlobalVariable @root : !spirv.ptr<!spirv.struct<Tree, (
    !spirv.ptr<!spirv.array<2 x !spirv.struct<Tree>, stride=8>, PhysicalStorageBuffer> [0]
  ), Block>, PushConstant>
}

// -----

// A tensor of zeros is a null constant, however it is spelled.
spirv.module Logical Vulkan requires #spirv.vce<v1.3, [TensorsARM], []> {
  spirv.func @zeros() -> !spirv.arm.tensor<2x3xi32> "None" {
    %zeros = spirv.EXT.ConstantCompositeReplicate [0 : i32] : !spirv.arm.tensor<2x3xi32>
    spirv.ReturnValue %zeros : !spirv.arm.tensor<2x3xi32>
  }
}

// -----

// What a member's decoration refers to is declared before its struct.
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, Linkage], []> {
  spirv.GlobalVariable @scoped : !spirv.ptr<!spirv.struct<(f32 [UniformId=2 : i32])>, Private>
}
