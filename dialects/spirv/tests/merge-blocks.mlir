// RUN: --canonicalize=region-simplify=aggressive

spirv.module Logical GLSL450 {
  // The index of a member must stay a constant.
  spirv.func @members(%choice: i1, %whole: !spirv.ptr<!spirv.struct<(f32, f32)>, Function>, %value: f32) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    spirv.BranchConditional %choice, ^first, ^second
  ^first:
    %first = spirv.AccessChain %whole[%zero] : !spirv.ptr<!spirv.struct<(f32, f32)>, Function>, i32 -> !spirv.ptr<f32, Function>
    spirv.Store "Function" %first, %value : f32
    spirv.Return
  ^second:
    %second = spirv.AccessChain %whole[%one] : !spirv.ptr<!spirv.struct<(f32, f32)>, Function>, i32 -> !spirv.ptr<f32, Function>
    spirv.Store "Function" %second, %value : f32
    spirv.Return
  }

  spirv.func @elements(%choice: i1, %whole: !spirv.ptr<!spirv.array<2 x f32>, Function>, %value: f32) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    spirv.BranchConditional %choice, ^first, ^second
  ^first:
    %first = spirv.AccessChain %whole[%zero] : !spirv.ptr<!spirv.array<2 x f32>, Function>, i32 -> !spirv.ptr<f32, Function>
    spirv.Store "Function" %first, %value : f32
    spirv.Return
  ^second:
    %second = spirv.AccessChain %whole[%one] : !spirv.ptr<!spirv.array<2 x f32>, Function>, i32 -> !spirv.ptr<f32, Function>
    spirv.Store "Function" %second, %value : f32
    spirv.Return
  }
}
