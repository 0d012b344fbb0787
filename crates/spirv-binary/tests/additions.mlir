// RUN: --round-trip --split-input-file

!image = !spirv.image<f32, Dim2D, IsDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
!texture = !spirv.sampled_image<!image>
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader], []> attributes {other_extensions = ["SPV_EXAMPLE_new"]} {
  spirv.func @derived(%image: !image, %sampler: !spirv.sampler, %uv: vector<2xf32>, %x: f32, %signed: si32, %n: i32) "None" {
    %texture = spirv.SampledImage %image, %sampler {non_uniform} : (!image, !spirv.sampler) -> !texture
    spirv.Branch ^next
  ^next:
    // A sampled image must be made in the block that uses it, so it is made again.
    %depth = spirv.ImageSampleDrefExplicitLod %texture, %uv, %x, %uv, %uv ["Grad"]
      : (!texture, vector<2xf32>, f32, vector<2xf32>, vector<2xf32>) -> f32
    %smooth = spirv.GL.SmoothStep %x, %x, %depth : (f32, f32, f32) -> f32
    %mixed = spirv.raw.IAdd %signed, %n : (si32, i32) -> i32
    %format = spirv.mlir.id "%d\n"
    spirv.ExtInst %format, %mixed ["NonSemantic.DebugPrintf", 1 : i32] : (none, i32) -> ()
    spirv.TerminateInvocation : () -> ()
  }

  spirv.func @scopes(%p: !spirv.ptr<i32, StorageBuffer> {spirv.decorations = {non_writable}}, %scope: i32) "None" {
    %seen = spirv.raw.Load %p, %scope ["MakePointerVisible|NonPrivatePointer"] : (!spirv.ptr<i32, StorageBuffer>, i32) -> i32
    %next = spirv.PtrAccessChain %p[%seen] {array_stride = 16 : i32}
      : !spirv.ptr<i32, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader], []> {
  spirv.SpecConstant @width spec_id(0) = 8 : i32
  // A symbol may come after what needs it.
  spirv.GlobalVariable @shared initializer(@zeros) : !spirv.ptr<!spirv.array<@twice x f32>, Workgroup>
  spirv.GlobalValue @twice = "SpecConstantOp"(@width, 2 : i32) ["IMul"] : i32
  spirv.GlobalValue @zeros = "ConstantNull"() : !spirv.array<@twice x f32>
  spirv.GlobalValue @size = "SpecConstantComposite"(@width, 1 : i32, 1 : i32) {built_in = "WorkgroupSize"} : vector<3xi32>
  spirv.GlobalVariable @scene bind(0, 0) {user_semantic = "SCENE"} : !spirv.ptr<!spirv.acceleration_structure, UniformConstant>
  spirv.GlobalVariable @hit : !spirv.ptr<!spirv.opaque<"TypeHitObjectNV"()>, Private>

  spirv.func @compute() "None" {
    %query = spirv.Variable : !spirv.ptr<!spirv.ray_query, Function>
    %goes_on = spirv.RayQueryProceedKHR %query : (!spirv.ptr<!spirv.ray_query, Function>) -> i1
    spirv.mlir.loop control(MaxIterations) attributes {loop_parameters = [9 : i32]} {
      spirv.Branch ^header
    ^header:
      // Both sides leave, so the merge block is gone, and a binary gets an empty one.
      %selection = spirv.mlir.diverge "DontFlatten"
      spirv.BranchConditional %goes_on, ^continue, ^merge
    ^continue:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @compute, @shared {entry_point_name = "main"}
  spirv.ExecutionModeId @compute "LocalSizeId"(@width, 1 : i32, 1 : i32)
}
