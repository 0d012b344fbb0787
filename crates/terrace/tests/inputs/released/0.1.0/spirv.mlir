module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
    spirv.GlobalVariable @numbers bind(0, 0) : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
    spirv.GlobalVariable @position built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
    spirv.func @least_factor(%arg0: i32) -> i32 "None" {
      %cst0_i32 = spirv.Constant 0 : i32
      %cst1_i32 = spirv.Constant 1 : i32
      %cst2_i32 = spirv.Constant 2 : i32
      %0 = spirv.mlir.loop -> i32 {
        spirv.Branch ^bb1(%cst2_i32 : i32)
      ^bb1(%1: i32):  // 2 preds: ^bb0, ^bb5
        %2 = spirv.IMul %1, %1 : i32
        %3 = spirv.ULessThanEqual %2, %arg0 : i32
        spirv.BranchConditional %3, ^bb2, ^bb6(%arg0 : i32)
      ^bb2:  // pred: ^bb1
        %4 = spirv.UMod %arg0, %1 : i32
        %5 = spirv.IEqual %4, %cst0_i32 : i32
        %6 = spirv.mlir.diverge "None"
        spirv.BranchConditional %5, ^bb3, ^bb4
      ^bb3:  // pred: ^bb2
        spirv.Branch ^bb6(%1 : i32)
      ^bb4:  // pred: ^bb2
        spirv.mlir.converge %6
        spirv.Branch ^bb5
      ^bb5:  // pred: ^bb4
        %7 = spirv.IAdd %1, %cst1_i32 : i32
        spirv.Branch ^bb1(%7 : i32)
      ^bb6(%8: i32):  // 2 preds: ^bb1, ^bb3
        spirv.mlir.merge %8 : i32
      }
      spirv.ReturnValue %0 : i32
    }
    spirv.func @main() "None" {
      %position_addr = spirv.mlir.addressof @position : !spirv.ptr<vector<3xi32>, Input>
      %0 = spirv.Load "Input" %position_addr : vector<3xi32>
      %1 = spirv.CompositeExtract %0[0 : i32] : vector<3xi32>
      %numbers_addr = spirv.mlir.addressof @numbers : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
      %cst0_i32 = spirv.Constant 0 : i32
      %cst2_i32 = spirv.Constant 2 : i32
      %2 = spirv.AccessChain %numbers_addr[%cst0_i32, %1] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
      %3 = spirv.Load "StorageBuffer" %2 : i32
      %4 = spirv.ULessThan %3, %cst2_i32 : i32
      spirv.mlir.selection {
        spirv.BranchConditional %4, ^bb1, ^bb2
      ^bb1:  // pred: ^bb0
        spirv.Store "StorageBuffer" %2, %cst0_i32 : i32
        spirv.Return
      ^bb2:  // pred: ^bb0
        spirv.mlir.merge
      }
      %5 = spirv.FunctionCall @least_factor(%3) : (i32) -> i32
      spirv.Store "StorageBuffer" %2, %5 : i32
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main, @position
    spirv.ExecutionMode @main "LocalSize", 1, 1, 1
  }
}

