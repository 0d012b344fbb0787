// RUN: --split-input-file --verify-diagnostics

// expected-error @+1 {{'Functon' is not a storage class; did you mean 'Function'?}}
func.func private @f(!spirv.ptr<f32, Functon>)

// -----

// expected-error @+1 {{at least one element}}
func.func private @f(!spirv.array<0 x f32>)

// -----

// expected-error @+1 {{can be at most 4294967295}}
func.func private @f(!spirv.array<4294967296 x f32>)

// -----

// expected-error @+1 {{index cannot be part of a SPIR-V type}}
func.func private @f(!spirv.rtarray<index>)

// -----

// expected-error @+1 {{a column must be a vector}}
func.func private @f(!spirv.matrix<2 x vector<2xi32>>)

// -----

// expected-error @+1 {{either all members have an offset}}
func.func private @f(!spirv.struct<(i32 [0], i32)>)

// -----

// expected-error @+1 {{needs its members}}
func.func private @f(!spirv.struct<lonely>)

// -----

// expected-error @+1 {{is defined differently elsewhere}}
func.func private @f(!spirv.struct<s, (i32)>, !spirv.struct<s, (f32)>)

// -----

// expected-error @+1 {{either all sizes of a tensor are '?'}}
func.func private @f(!spirv.arm.tensor<?x2xi8>)

// -----

// expected-error @+1 {{attribute 'function_control': 'Inlined' is not a function control; did you mean 'Inline'?}}
spirv.func @f() "Pure|Inlined"

// -----

// expected-error @+1 {{has no meaning here; did you mean 'spirv.target_env'?}}
module attributes {spirv.target_en} {}

// -----

// expected-error @+1 {{must be decorated Aliased or Restrict}}
spirv.func @f(!spirv.ptr<f32, PhysicalStorageBuffer>) "None"

// -----

// expected-error @+1 {{needs at least one result}}
spirv.ARM.Graph @g(!spirv.arm.tensor<1xi8>)

// -----

func.func @f() {
  // expected-error @+1 {{attribute 'memory_scope': 'Devise' is not a scope; did you mean 'Device'?}}
  spirv.MemoryBarrier <Devise>, <None>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{at most one of Acquire}}
  spirv.MemoryBarrier <Device>, <Acquire|Release>
  return
}

// -----

func.func @f(%p: !spirv.ptr<i32, Function>) {
  // expected-error @+1 {{a storage class in quotes}}
  spirv.Load 7 %p : i32
  return
}

// -----

func.func @f(%p: !spirv.ptr<i32, Function>) {
  // expected-error @+1 {{a power of two}}
  spirv.Load "Function" %p ["Aligned", 6] : i32
  return
}

// -----

func.func @f(%p: !spirv.ptr<i32, Function>) {
  // expected-error @+1 {{'alignment' is given, so 'memory_access' must be Aligned}}
  spirv.Load "Function" %p {alignment = 4 : i32} : i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{only a spirv.GlobalVariable can have the attribute 'descriptor_set'}}
  spirv.Variable bind(0, 1) : !spirv.ptr<i32, Function>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{must start as a constant}}
  spirv.Variable init(%x) : !spirv.ptr<i32, Function>
  return
}

// -----

func.func @f(%p: !spirv.ptr<!spirv.struct<(i32)>, Input>, %i: i32) {
  // expected-error @+1 {{an index into a struct must be a spirv.Constant}}
  spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.struct<(i32)>, Input>, i32 -> !spirv.ptr<i32, Input>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{has no member at index -1}}
  spirv.CompositeExtract %v[-1 : i32] : vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %x: f32) {
  // expected-error @+1 {{needs 4 members, not 3}}
  spirv.CompositeConstruct %v, %x : (vector<2xf32>, f32) -> vector<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{has no fixed number of members}}
  spirv.CompositeConstruct %x : (f32) -> !spirv.rtarray<f32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{there is none at index 4}}
  spirv.VectorShuffle [-1 : i32, 4 : i32] %v, %v : vector<2xf32>, vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{do not fill}}
  spirv.Constant dense<1> : tensor<3xi32> : !spirv.array<2 x i32>
  return
}

// -----

func.func @f(%v: vector<2x2xf32>) {
  // expected-error @+1 {{a vector of 2, 3, 4, 8 or 16}}
  spirv.FRem %v, %v : vector<2x2xf32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{must change the width}}
  spirv.SConvert %x : i32 to si32
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{the same number of bits}}
  spirv.Bitcast %x : i32 to vector<4xi16>
  return
}

// -----

func.func @f(%m: !spirv.matrix<2 x vector<3xf32>>, %v: vector<2xf32>) {
  // expected-error @+1 {{the result must have type vector<3xf32>}}
  spirv.MatrixTimesVector %m, %v : !spirv.matrix<2 x vector<3xf32>>, vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @f(%x: i32) {
  %n = spirv.Constant 3 : i32
  // expected-error @+1 {{a power of two, not 3}}
  spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %x cluster_size(%n) : i32, i32 -> i32
  return
}

// -----

func.func @f(%i: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %at: vector<2xi32>, %lod: i32) {
  // expected-error @+1 {{the image operand Offset lacks an argument}}
  spirv.ImageFetch %i, %at ["Lod|Offset"], %lod : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, vector<2xi32>, i32 -> vector<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 1 merged values, not 0}}
  spirv.mlir.selection -> i32 { spirv.Branch ^end ^end: spirv.mlir.merge }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must branch to the header}}
  spirv.mlir.loop { spirv.Branch ^a ^a: spirv.Branch ^b ^b: spirv.Branch ^c ^c: spirv.mlir.merge }
  return
}

// -----

func.func @f() {
  %x = spirv.Constant 1.0 : f32
  // expected-error @+1 {{spirv.FNegate cannot be part of a specialization constant}}
  spirv.SpecConstantOperation wraps "spirv.FNegate"(%x) : (f32) -> f32
  return
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" { spirv.Return }
  // expected-error @+1 {{there is no symbol 'mian'; did you mean 'main'?}}
  spirv.EntryPoint "Vertex" @mian
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @+1 {{needs 1 returned values, not 0}}
  spirv.func @f() -> i32 "None" { spirv.Return }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @+1 {{holds only ops of the spirv dialect}}
  func.func private @f()
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @+1 {{needs 'linkage_attributes' that import it}}
  spirv.func @f() "None"
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error @+1 {{@a must have type f32, not i32}}
  spirv.SpecConstantComposite @b (@a, @a) : vector<2xf32>
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @+1 {{has no address under the addressing model Logical}}
  spirv.func @f(%x: i64) "None" { %0 = spirv.ConvertUToPtr %x : i64 to !spirv.ptr<i32, Generic> spirv.Return }
}
