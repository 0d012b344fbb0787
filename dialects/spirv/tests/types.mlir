// RUN:

func.func private @arrays(!spirv.array<3xvector<2xf16>, stride = 8>, !spirv.rtarray<si32>, !spirv.array<@lights x f32>)
func.func private @matrices(!spirv.matrix<4xvector<3xf32>>, !spirv.coopmatrix<8x16xi8, Subgroup, MatrixAcc>)
func.func private @tensors(!spirv.arm.tensor<2x5xi8>, !spirv.arm.tensor<?x?xf32>, !spirv.arm.tensor<*xi1>)
func.func private @images(!spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>)

// Decorations are sorted, so their order does not make another type.
func.func @structs(%a: !spirv.struct<(f32 [0, NonReadable, NonWritable], !spirv.matrix<2xvector<2xf32>> [8, MatrixStride=8, RowMajor]), Block>)
    -> !spirv.struct<(f32 [0, NonWritable, NonReadable], !spirv.matrix<2xvector<2xf32>> [8, RowMajor, MatrixStride=8]), Block> {
  return %a : !spirv.struct<(f32 [0, NonWritable, NonReadable], !spirv.matrix<2xvector<2xf32>> [8, RowMajor, MatrixStride=8]), Block>
}
func.func private @recursive(!spirv.struct<node, (i32, !spirv.ptr<!spirv.struct<node>, PhysicalStorageBuffer>)>)
func.func private @odd_names(!spirv.struct<"two words", ()>, !spirv.struct<(), Block>)

func.func private @attributes() attributes {
  target = #spirv.target_env<#spirv.vce<v1.5, [Shader, StorageUniform16], [SPV_KHR_ray_query]>, api=Vulkan, Intel:IntegratedGPU:7,
                             #spirv.resource_limits<subgroup_size = 16, max_compute_shared_memory_size = 16384>>,
  launch = #spirv.entry_point_abi<subgroup_size = 8, workgroup_size = [4, 2, 1]>,
  binding = #spirv.interface_var_abi<(2, 3), Uniform>,
  flags = #spirv.image_operands<ZeroExtend | Offsets | Bias>,
  quoted = #spirv.memory_access<"Nontemporal|Volatile">,
  opcode = #spirv.opcode<OpFMul>
}
