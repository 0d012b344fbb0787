// RUN: --serialize --split-input-file --verify-diagnostics

// expected-error @+1 {{a binary needs a version}}
spirv.module Logical GLSL450 {
}

// -----

// expected-error @+1 {{only a spirv.module, by itself}}
module {
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // expected-error @+1 {{SPIR-V has no type vector<7xf32>}}
  spirv.func @f(%x: vector<7xf32>) "None" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f() "None" {
    spirv.Return
  }
  // expected-error @+1 {{an operand is missing}}
  spirv.ExecutionMode @f "LocalSize", 1, 1
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // expected-error @+1 {{cannot hold a zero byte}}
  spirv.SpecConstant @"a\00b" = true
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // expected-error @+1 {{depends on itself}}
  spirv.GlobalValue @n = "SpecConstantOp"(@n, @n) ["IAdd"] : i32
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // expected-error @+1 {{@nothing is not defined}}
  spirv.GlobalValue @n = "SpecConstantComposite"(@nothing) : !spirv.array<1 x i32>
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // expected-error @+1 {{did you mean 'ConstantNull'}}
  spirv.GlobalValue @n = "ConstantNul"() : i32
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // expected-error @+1 {{must be an integer constant}}
  spirv.GlobalVariable @v : !spirv.ptr<!spirv.array<@v x f32>, Private>
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f(%x: f32) "None" {
    // expected-error @+1 {{'no_contracton' is not the name of a decoration}}
    %y = spirv.FAdd %x, %x {no_contracton} : f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f(%x: f32) "None" {
    // expected-error @+1 {{the decoration Location needs a value}}
    %y = spirv.FAdd %x, %x {location} : f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f(%p: !spirv.ptr<i32, StorageBuffer>) "None" {
    // expected-error @+1 {{an operand is missing}}
    %n = spirv.Load "StorageBuffer" %p ["MakePointerVisible"] : i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f(%x: f32) "None" {
    // expected-error @+1 {{there are too many operands}}
    %y = spirv.DPdx %x, %x : (f32, f32) -> f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f(%x: f32) "None" {
    // expected-error @+1 {{did you mean 'Lod'}}
    %y = spirv.ImageSampleDrefExplicitLod %x, %x, %x, %x ["Lodd"] : (f32, f32, f32, f32) -> f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f() "None" {
    // expected-error @+1 {{a spirv.BranchConditional or a spirv.Switch must come next}}
    %s = spirv.mlir.diverge "None"
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f() "None" {
    %big = spirv.Constant dense<1> : tensor<70000xi32> : !spirv.array<70000 x i32>
    // expected-error @+1 {{does not fit in an instruction}}
    %v = spirv.Variable init(%big) : !spirv.ptr<!spirv.array<70000 x i32>, Function>
    spirv.Return
  }
}
