// RUN: --split-input-file --verify-diagnostics --spirv-update-vce

#offer = #spirv.vce<v1.5, [Geometry, Int8, Float16, GroupNonUniformArithmetic, StorageBuffer16BitAccess, Linkage, ClipDistance], []>
module attributes {spirv.target_env = #spirv.target_env<#offer, #spirv.resource_limits<>>} {
  spirv.module @plain Logical GLSL450 {
  }
  // A narrow float that only lies in a buffer needs no Float16.
  spirv.module @types Logical GLSL450 {
    spirv.GlobalVariable @halves : !spirv.ptr<!spirv.struct<list, (f16, !spirv.ptr<!spirv.struct<list>, StorageBuffer>)>, StorageBuffer>
    spirv.func @f(%x: i8) "None" {
      %0 = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %x : i8 -> i8
      spirv.Return
    }
  }
  // Neither does one that is only loaded and widened, where the target lacks Float16.
  spirv.module @widened Logical GLSL450 attributes {
    spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, StorageBuffer16BitAccess], []>, #spirv.resource_limits<>>
  } {
    spirv.GlobalVariable @old : !spirv.ptr<!spirv.struct<(f16 [0]), BufferBlock>, Uniform>
    spirv.func @f(%p: !spirv.ptr<f16, StorageBuffer>) "None" {
      %0 = spirv.Load "StorageBuffer" %p : f16
      %1 = spirv.FConvert %0 : f16 to f32
      spirv.Return
    }
  }
  spirv.module @attributes Logical GLSL450 {
    spirv.GlobalVariable @clip built_in("ClipDistance") : !spirv.ptr<!spirv.array<1 x f32>, Output>
    spirv.func @f() "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Import>>}
    spirv.func @g(%c: i1, %v: vector<2xi32>) "None" {
      %0 = spirv.Select %c, %v, %v : i1, vector<2xi32>
      spirv.Return
    }
  }
}

// -----

#offer = #spirv.vce<v1.5, [
  ClipDistance, CullDistance, SampleRateShading, TransformFeedback, InterpolationFunction, ImageGatherExtended,
  RuntimeDescriptorArray, SampledImageArrayNonUniformIndexing, PhysicalStorageBufferAddresses, VulkanMemoryModel,
  VulkanMemoryModelDeviceScope, ImageMSArray, StorageImageMultisample, VariablePointers
], []>
!vertex = !spirv.ptr<!spirv.struct<(f32 [BuiltIn=3], f32 [BuiltIn=4], f32 [Sample, XfbBuffer=0]), Block>, Output>
!texture = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
!textures = !spirv.ptr<!spirv.rtarray<!texture>, UniformConstant>
module attributes {spirv.target_env = #spirv.target_env<#offer, #spirv.resource_limits<>>} {
  // Of the two kinds of distance, only the one that is accessed counts.
  spirv.module @members Logical GLSL450 {
    spirv.func @f(%vertex: !vertex) "None" {
      %one = spirv.Constant 1 : i32
      %cull = spirv.AccessChain %vertex[%one] : !vertex, i32 -> !spirv.ptr<f32, Output>
      spirv.Return
    }
  }
  spirv.module @additions Logical GLSL450 {
    spirv.func @f(%texture: !texture, %at: vector<2xf32>, %by: vector<2xi32>, %n: i32, %in: !spirv.ptr<f32, Input>) "None" {
      %0 = spirv.ImageGather %texture, %at, %n, %by ["Offset"] : (!texture, vector<2xf32>, i32, vector<2xi32>) -> vector<4xf32>
      %1 = spirv.GL.InterpolateAtCentroid %in : (!spirv.ptr<f32, Input>) -> f32
      %2 = spirv.raw.Bitcast %by : (vector<2xi32>) -> !spirv.ptr<f32, PhysicalStorageBuffer>
      spirv.Return
    }
  }
  spirv.module @descriptors Logical GLSL450 {
    spirv.GlobalVariable @textures : !textures
    spirv.GlobalVariable @layers : !spirv.ptr<!spirv.image<f32, Dim2D, NoDepth, Arrayed, MultiSampled, NoSampler, Rgba8>, UniformConstant>
    spirv.func @f(%n: i32) "None" {
      %all = spirv.mlir.addressof @textures : !textures
      %one = spirv.AccessChain %all[%n] {non_uniform} : !textures, i32 -> !spirv.ptr<!texture, UniformConstant>
      spirv.Return
    }
  }
  spirv.module @pointers Logical GLSL450 {
    spirv.func @f(%c: i1, %p: !spirv.ptr<f32, StorageBuffer>, %q: !spirv.ptr<f32, StorageBuffer>) "None" {
      %0 = spirv.Select %c, %p, %q : i1, !spirv.ptr<f32, StorageBuffer>
      spirv.Return
    }
  }
  spirv.module @scopes Logical Vulkan {
    spirv.func @f() "None" {
      spirv.MemoryBarrier <Device>, <Release|UniformMemory>
      spirv.Return
    }
  }
}

// -----

// An extension brings the dot products to a version before 1.6.
#offer = #spirv.vce<v1.2, [Shader, DotProduct, DotProductInput4x8BitPacked], [SPV_KHR_integer_dot_product]>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#offer, #spirv.resource_limits<>>} {
  spirv.func @f(%x: i32) "None" {
    %0 = spirv.UDot %x, %x, <PackedVectorFormat4x8Bit> : i32 -> i32
    spirv.Return
  }
}

// -----

#offer = #spirv.vce<v1.2, [Shader, GroupNonUniform], []>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#offer, #spirv.resource_limits<>>} {
  spirv.func @f() "None" {
    // expected-error @+1 {{needs SPIR-V v1.3, but the target has v1.2}}
    %0 = spirv.GroupNonUniformElect <Subgroup> : i1
    spirv.Return
  }
}

// -----

#offer = #spirv.vce<v1.0, [Shader], []>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#offer, #spirv.resource_limits<>>} {
  // expected-error @+1 {{needs the capability Float64}}
  spirv.SpecConstant @x = 1.0 : f64
}

// -----

// expected-error @+1 {{has a 'spirv.target_env'}}
spirv.module Logical GLSL450 {
}
