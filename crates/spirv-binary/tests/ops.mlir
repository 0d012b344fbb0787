// RUN: --round-trip --split-input-file

// One op for each way in which attributes become operands.
!matrix = !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
!texture = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader], []> {
  spirv.func @operands(%p: !spirv.ptr<i32, Workgroup>, %v: vector<2xf32>, %x: f32, %t: !texture) "None" {
    %n = spirv.Load "Workgroup" %p ["Volatile|Aligned", 4] : i32
    %old = spirv.AtomicIAdd <Device> <Acquire|UniformMemory> %p, %n : !spirv.ptr<i32, Workgroup>
    %sum = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %old : i32 -> i32
    %wide = spirv.VectorShuffle [1 : i32, 0 : i32, -1 : i32] %v, %v : vector<2xf32>, vector<2xf32> -> vector<3xf32>
    %root = spirv.GL.Sqrt %x : f32 {no_contraction, relaxed_precision}
    %half = spirv.FConvert %root {fp_rounding_mode = #spirv.fp_rounding_mode<RTZ>} : f32 to f16
    %texel = spirv.ImageSampleExplicitLod %t, %v ["Lod"], %x : !texture, vector<2xf32>, f32 -> vector<4xf32>
    %m = spirv.KHR.CooperativeMatrixLoad %p, %n, <ColumnMajor> : !spirv.ptr<i32, Workgroup>, i32 -> !matrix
    %length = spirv.KHR.CooperativeMatrixLength : !matrix
    // Alone, this would be taken for the target's too.
    "spirv.CopyMemory"(%p, %p) <{source_memory_access = #spirv.memory_access<Volatile>}>
      : (!spirv.ptr<i32, Workgroup>, !spirv.ptr<i32, Workgroup>) -> ()
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // The variable moves to the first block, and is still reset on each trip.
  spirv.func @variable_in_loop(%again: i1) "None" {
    %zero = spirv.Constant 0 : i32
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      %local = spirv.Variable init(%zero) : !spirv.ptr<i32, Function>
      spirv.BranchConditional %again, ^continue, ^merge
    ^continue:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }

  // A phi has one value for each block, so the second edge with other values takes a detour.
  spirv.func @two_edges(%selector: i64, %a: i32, %b: i32) -> i32 "None" {
    %picked = spirv.mlir.selection -> i32 {
      spirv.Switch %selector : i64, [default: ^merge(%a : i32), 4294967296: ^merge(%b : i32), -1: ^merge(%a : i32)]
    ^merge(%value: i32):
      spirv.mlir.merge %value : i32
    }
    spirv.ReturnValue %picked : i32
  }

  spirv.func @empty_constructs() "None" {
    spirv.mlir.selection {
    }
    spirv.mlir.loop {
    }
    spirv.Return
  ^unreachable:
    spirv.Return
  }
}

// -----

!tensor = !spirv.arm.tensor<2x2xi16>
spirv.module Logical Vulkan requires #spirv.vce<v1.3, [Shader, TensorsARM, GraphARM], [SPV_ARM_tensors, SPV_ARM_graph]> {
  spirv.GlobalVariable @input bind(0, 0) : !spirv.ptr<!tensor, UniformConstant>
  spirv.ARM.GraphEntryPoint @graph, @input
  spirv.ARM.Graph @graph(%x: !tensor) -> (!tensor, !tensor, !tensor) attributes {entry_point = true} {
    %supplied = spirv.ARM.GraphConstant {graph_constant_id = 3 : i32} : !tensor
    %known = spirv.Constant dense<[[1, 2], [3, 4]]> : !tensor
    spirv.ARM.GraphOutputs %supplied, %x, %known : !tensor, !tensor, !tensor
  }
}
