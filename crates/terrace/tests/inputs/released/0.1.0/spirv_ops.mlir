module {
  spirv.module @shader Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
    spirv.SpecConstant @size spec_id(3) = 64 : i32
    spirv.SpecConstantComposite @sizes (@size, @size) : vector<2xi32>
    spirv.EXT.SpecConstantCompositeReplicate @cube (@size) : vector<3xi32>
    spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
    spirv.GlobalVariable @data bind(0, 1) {restrict} : !spirv.ptr<!spirv.struct<(i32, i32)>, StorageBuffer>
    spirv.GlobalVariable @count initializer(@size) : !spirv.ptr<i32, Private>
    spirv.func @constants() "Inline|Const" {
      %cst200_ui8 = spirv.Constant 200 : ui8
      %cst_vec_2xf16 = spirv.Constant dense<5.000000e-01> : vector<2xf16>
      %cst = spirv.Constant dense<[1, 2]> : tensor<2xi32> : !spirv.array<2 x i32>
      %cst_0 = spirv.Constant [1 : i32, 2 : i32] : !spirv.struct<(i32, i32)>
      %cst_1 = spirv.Constant dense<1.000000e+00> : !spirv.coopmatrix<4x4xf16, Subgroup, MatrixAcc>
      %0 = spirv.mlir.referenceof @size : i32
      %1 = spirv.SpecConstantOperation wraps "spirv.IMul"(%0, %0) : (i32, i32) -> i32
      spirv.Return
    }
    spirv.func @memory(%arg0: !spirv.ptr<i32, Workgroup>) "None" {
      %cst1_i32 = spirv.Constant 1 : i32
      %0 = spirv.Variable init(%cst1_i32) : !spirv.ptr<i32, Function>
      %data_addr = spirv.mlir.addressof @data : !spirv.ptr<!spirv.struct<(i32, i32)>, StorageBuffer>
      %1 = spirv.AccessChain %data_addr[%cst1_i32] : !spirv.ptr<!spirv.struct<(i32, i32)>, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
      %2 = spirv.Load "StorageBuffer" %1 ["Volatile|Aligned", 4] : i32
      spirv.Store "Function" %0, %2 ["Nontemporal"] : i32
      spirv.CopyMemory  "Workgroup" %arg0,  "Function" %0 ["Volatile"],  ["Aligned", 8] : i32
      %3 = spirv.AtomicSMax <Device> <Acquire|UniformMemory> %1, %cst1_i32 : !spirv.ptr<i32, StorageBuffer>
      spirv.INTEL.SubgroupBlockWrite %1, %3 : i32
      spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
      spirv.Return
    }
    spirv.func @decorated(%arg0: !spirv.struct<(i32, i32)>, %arg1: i1) "None" {
      %0 = spirv.CompositeExtract %arg0[1 : i32] {non_uniform} : !spirv.struct<(i32, i32)>
      %1 = spirv.CompositeInsert %0, %arg0[0 : i32] {relaxed_precision} : i32 into !spirv.struct<(i32, i32)>
      %cst3_i32 = spirv.Constant 3 : i32 {relaxed_precision}
      %2 = spirv.GL.SClamp %0, %cst3_i32, %cst3_i32 {relaxed_precision} : i32
      spirv.mlir.selection control(DontFlatten) attributes {note} {
        spirv.BranchConditional %arg1 [1, 9], ^bb1, ^bb1
      ^bb1:  // 2 preds: ^bb0, ^bb0
        spirv.mlir.merge
      }
      spirv.Return
    }
    spirv.func @sample(%arg0: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %arg1: vector<2xf32>, %arg2: f32, %arg3: vector<2xi32>) -> f32 "None" {
      %0 = spirv.ImageSampleImplicitLod %arg0, %arg1 ["Bias|ConstOffset"], %arg2, %arg3 : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32, vector<2xi32> -> vector<4xf32>
      %1 = spirv.Dot %0, %0 : vector<4xf32> -> f32
      %cst4_i32 = spirv.Constant 4 : i32
      %2 = spirv.GroupNonUniformFMax <Subgroup> <ClusteredReduce> %1 cluster_size(%cst4_i32) : f32, i32 -> f32
      spirv.ReturnValue %2 : f32
    }
    spirv.func @main() "None" {
      %cst0_i32 = spirv.Constant 0 : i32
      %0 = spirv.mlir.loop control(DontUnroll) -> i32 {
        spirv.Branch ^bb1(%cst0_i32 : i32)
      ^bb1(%1: i32):  // 2 preds: ^bb0, ^bb2
        spirv.Switch %1 : i32, [
          default: ^bb2,
          4294967295: ^bb3(%1 : i32)
        ]
      ^bb2:  // pred: ^bb1
        %2 = spirv.Not %1 : i32
        spirv.Branch ^bb1(%2 : i32)
      ^bb3(%3: i32):  // pred: ^bb1
        spirv.mlir.merge %3 : i32
      }
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main, @id
    spirv.ExecutionMode @main "LocalSize", 8, 1, 1
    spirv.ARM.Graph @identity(%arg0: !spirv.arm.tensor<4xi8>) -> !spirv.arm.tensor<4xi8> attributes {entry_point = true} {
      %0 = spirv.ARM.GraphConstant {graph_constant_id = 1 : i32} : !spirv.arm.tensor<4xi8>
      spirv.ARM.GraphOutputs %arg0 : !spirv.arm.tensor<4xi8>
    }
  }
}

