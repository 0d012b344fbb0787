spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage, PhysicalStorageBufferAddresses], []> {
  spirv.GlobalValue @spirv_const_13 = "ConstantNull"() : i32
  spirv.GlobalVariable @spirv_var_14 initializer(@spirv_const_13) : !spirv.ptr<i32, Workgroup>
  spirv.GlobalVariable @spirv_var_15 initializer(@spirv_var_14) : !spirv.ptr<!spirv.ptr<i32, Workgroup>, Private>
  spirv.func @spirv_fn_16(%arg0: !spirv.ptr<!spirv.array<2 x !spirv.ptr<i32, PhysicalStorageBuffer>>, Function> {spirv.decoration = #spirv.decoration<Aliased>, spirv.decorations = {aliased_pointer}}, %arg1: !spirv.ptr<i32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>, spirv.decorations = {relaxed_precision}}) "None" {
    spirv.Branch ^bb1
  ^bb1:  // pred: ^bb0
    spirv.mlir.loop {
      spirv.Branch ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb3
      spirv.Branch ^bb2
    ^bb2:  // pred: ^bb1
      %cst2_i32 = spirv.Constant 2 : i32
      %cst2_i32_0 = spirv.Constant 2 : i32
      %cst2_i32_1 = spirv.Constant 2 : i32
      spirv.EXT.EmitMeshTasks %cst2_i32, %cst2_i32_0, %cst2_i32_1 : i32, i32, i32
    ^bb3:  // no predecessors
      %0 = spirv.Undef : i1
      spirv.BranchConditional %0, ^bb1, ^bb4
    ^bb4:  // pred: ^bb3
      spirv.mlir.merge
    }
    spirv.Return
  }
}
