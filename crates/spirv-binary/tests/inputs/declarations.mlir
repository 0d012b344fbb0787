spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, ShaderNonUniform], []> attributes {other_extensions = ["SPV_EXAMPLE_unheard_of"]} {
  spirv.GlobalValue @spirv_const_10 = "Constant"() [dense<2> : vector<3xi32>] {built_in = "WorkgroupSize"} : vector<3xi32>
  spirv.GlobalValue @spirv_const_21 = "ConstantNull"() : !spirv.struct<"S<1>", (i32)>
  spirv.GlobalValue @spirv_const_19 = "Constant"() [2 : i32] : i32
  spirv.GlobalVariable @"@same" initializer(@spirv_const_19) {relaxed_precision} : !spirv.ptr<i32, Private>
  spirv.GlobalVariable @"@same_1" initializer(@spirv_const_21) : !spirv.ptr<!spirv.struct<"S<1>", (i32)>, Private>
  spirv.GlobalVariable @spirv_var_22 : !spirv.ptr<!spirv.struct<"S<1>_1", (i32 [0])>, Private>
  spirv.func @"@compute"() "None" {
    %_40same_addr = spirv.mlir.addressof @"@same" : !spirv.ptr<i32, Private>
    %0 = spirv.Load "Private" %_40same_addr : i32
    %cst-1_si32 = spirv.Constant -1 : si32
    %1 = spirv.raw.IAdd %0, %cst-1_si32 {relaxed_precision} : (i32, si32) -> i32
    spirv.Branch ^bb1(%1 : i32)
  ^bb1(%2: i32):  // pred: ^bb0
    %3 = spirv.CopyObject %2 {non_uniform} : (i32) -> i32
    %_40same_addr_0 = spirv.mlir.addressof @"@same" : !spirv.ptr<i32, Private>
    spirv.Store "Private" %_40same_addr_0, %3 : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @"@compute" {entry_point_name = "main"}
  spirv.ExecutionMode @"@compute" "LocalSize", 1, 1, 1
}
