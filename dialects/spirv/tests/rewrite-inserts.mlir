// RUN: --spirv-rewrite-inserts

spirv.module Logical GLSL450 {
  spirv.func @whole(%v: vector<3xf32>, %x: f32, %y: f32, %p: !spirv.ptr<vector<3xf32>, Private>) -> vector<3xf32> "None" {
    %0 = spirv.CompositeInsert %x, %v[0 : i32] : f32 into vector<3xf32>
    spirv.Store "Private" %p, %0 : vector<3xf32>
    %1 = spirv.CompositeInsert %y, %0[1 : i32] : f32 into vector<3xf32>
    %2 = spirv.CompositeInsert %x, %1[2 : i32] : f32 into vector<3xf32>
    spirv.ReturnValue %2 : vector<3xf32>
  }
  spirv.func @with_a_gap(%v: vector<3xf32>, %x: f32) -> vector<3xf32> "None" {
    %0 = spirv.CompositeInsert %x, %v[0 : i32] : f32 into vector<3xf32>
    %1 = spirv.CompositeInsert %x, %0[2 : i32] : f32 into vector<3xf32>
    spirv.ReturnValue %1 : vector<3xf32>
  }
}
