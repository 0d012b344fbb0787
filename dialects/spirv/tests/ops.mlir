// RUN:

!texture = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
!pair = !spirv.struct<(i32, i32)>
!tile = !spirv.coopmatrix<4x4xf16, Subgroup, MatrixAcc>

spirv.module @shader Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.SpecConstant @size spec_id(3) = 64 : i32
  spirv.SpecConstantComposite @sizes (@size, @size) : vector<2xi32>
  spirv.EXT.SpecConstantCompositeReplicate @cube (@size) : vector<3xi32>
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @data {binding = 1 : i32, descriptor_set = 0 : i32, restrict} : !spirv.ptr<!pair, StorageBuffer>
  spirv.GlobalVariable @count initializer(@size) : !spirv.ptr<i32, Private>

  spirv.func @constants() "Const|Inline" {
    %0 = spirv.Constant 200 : ui8
    %1 = spirv.Constant dense<0.5> : vector<2xf16>
    %2 = spirv.Constant dense<[1, 2]> : tensor<2xi32> : !spirv.array<2 x i32>
    %3 = spirv.Constant [1 : i32, 2 : i32] : !pair
    %4 = spirv.Constant dense<1.0> : !tile
    %5 = spirv.mlir.referenceof @size : i32
    %6 = spirv.SpecConstantOperation wraps "spirv.IMul"(%5, %5) : (i32, i32) -> i32
    spirv.Return
  }

  spirv.func @memory(%to: !spirv.ptr<i32, Workgroup>) "None" {
    %one = spirv.Constant 1 : i32
    %local = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
    %data = spirv.mlir.addressof @data : !spirv.ptr<!pair, StorageBuffer>
    %second = spirv.AccessChain %data[%one] : !spirv.ptr<!pair, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
    %old = spirv.Load "StorageBuffer" %second ["Aligned|Volatile", 4] : i32
    spirv.Store "Function" %local, %old ["Nontemporal"] : i32
    spirv.CopyMemory "Workgroup" %to, "Function" %local ["Volatile"], ["Aligned", 8] : i32
    %before = spirv.AtomicSMax <Device> <Acquire|UniformMemory> %second, %one : !spirv.ptr<i32, StorageBuffer>
    spirv.INTEL.SubgroupBlockWrite "StorageBuffer" %second, %before : i32
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
    spirv.Return
  }

  // Decorations survive in every syntax.
  spirv.func @decorated(%p: !pair, %c: i1) "None" {
    %0 = spirv.CompositeExtract %p[1 : i32] {non_uniform} : !pair
    %1 = spirv.CompositeInsert %0, %p[0 : i32] {relaxed_precision} : i32 into !pair
    %2 = spirv.Constant 3 : i32 {relaxed_precision}
    %3 = spirv.GL.SClamp %0, %2, %2 {relaxed_precision} : i32
    spirv.mlir.selection control(DontFlatten) attributes {note} {
      spirv.BranchConditional %c [1, 9], ^end, ^end
    ^end:
      spirv.mlir.merge
    }
    spirv.Return
  }

  spirv.func @sample(%texture: !texture, %at: vector<2xf32>, %bias: f32, %by: vector<2xi32>) -> f32 "None" {
    %0 = spirv.ImageSampleImplicitLod %texture, %at ["Bias|ConstOffset"], %bias, %by
        : !texture, vector<2xf32>, f32, vector<2xi32> -> vector<4xf32>
    %1 = spirv.Dot %0, %0 : vector<4xf32> -> f32
    %four = spirv.Constant 4 : i32
    %2 = spirv.GroupNonUniformFMax <Subgroup> <ClusteredReduce> %1 cluster_size(%four) : f32, i32 -> f32
    spirv.ReturnValue %2 : f32
  }

  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %last = spirv.mlir.loop control(DontUnroll) -> i32 {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      spirv.Switch %i : i32, [default: ^next, -1: ^end(%i : i32)]
    ^next:
      %j = spirv.Not %i : i32
      spirv.Branch ^header(%j : i32)
    ^end(%result: i32):
      spirv.mlir.merge %result : i32
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @id
  spirv.ExecutionMode @main "LocalSize", 8, 1, 1

  spirv.ARM.Graph @identity(%input: !spirv.arm.tensor<4xi8>) -> !spirv.arm.tensor<4xi8> attributes {entry_point = true} {
    %0 = spirv.ARM.GraphConstant {graph_constant_id = 1 : i32} : !spirv.arm.tensor<4xi8>
    spirv.ARM.GraphOutputs %input : !spirv.arm.tensor<4xi8>
  }
}
