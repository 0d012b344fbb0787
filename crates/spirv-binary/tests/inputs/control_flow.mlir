spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @one_block(%arg0: i32, %arg1: i1) -> i32 "None" {
    spirv.Branch ^bb1(%arg0 : i32)
  ^bb1(%0: i32):  // pred: ^bb0
    %1 = spirv.mlir.loop control(DependencyLength) -> i32 attributes {loop_parameters = [4 : i32]} {
      spirv.Branch ^bb1(%0 : i32)
    ^bb1(%2: i32):  // 2 preds: ^bb0, ^bb2
      %cst1_i32 = spirv.Constant 1 : i32
      %3 = spirv.IAdd %2, %cst1_i32 : i32
      spirv.Branch ^bb2
    ^bb2:  // pred: ^bb1
      spirv.BranchConditional %arg1, ^bb1(%3 : i32), ^bb3
    ^bb3:  // pred: ^bb2
      spirv.mlir.merge %3 : i32
    }
    spirv.ReturnValue %1 : i32
  }
  spirv.func @merge_is_header(%arg0: i32, %arg1: i1) -> i32 "None" {
    spirv.Branch ^bb1
  ^bb1:  // pred: ^bb0
    %0 = spirv.mlir.selection control(Flatten) -> i32 {
      spirv.BranchConditional %arg1, ^bb1, ^bb2(%arg0 : i32)
    ^bb1:  // pred: ^bb0
      %cst1_i32 = spirv.Constant 1 : i32
      spirv.Branch ^bb2(%cst1_i32 : i32)
    ^bb2(%3: i32):  // 2 preds: ^bb0, ^bb1
      spirv.mlir.merge %3 : i32
    }
    spirv.Branch ^bb2(%0 : i32)
  ^bb2(%1: i32):  // pred: ^bb1
    %2 = spirv.mlir.loop -> i32 {
      spirv.Branch ^bb1(%1 : i32)
    ^bb1(%3: i32):  // 2 preds: ^bb0, ^bb2
      spirv.BranchConditional %arg1, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %cst1_i32 = spirv.Constant 1 : i32
      %4 = spirv.IAdd %3, %cst1_i32 : i32
      spirv.Branch ^bb1(%4 : i32)
    ^bb3:  // pred: ^bb1
      spirv.mlir.merge %3 : i32
    }
    spirv.ReturnValue %2 : i32
  }
  spirv.func @long_continue(%arg0: i32, %arg1: i1) -> i32 "None" {
    spirv.Branch ^bb1
  ^bb1:  // pred: ^bb0
    %0 = spirv.mlir.loop -> i32 {
      spirv.Branch ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb5
      spirv.Branch ^bb2
    ^bb2:  // pred: ^bb1
      %1 = spirv.mlir.diverge "None"
      spirv.BranchConditional %arg1, ^bb3(%arg0 : i32), ^bb4
    ^bb3(%2: i32):  // 2 preds: ^bb2, ^bb4
      spirv.mlir.continue_target
      spirv.Branch ^bb5
    ^bb4:  // pred: ^bb2
      spirv.mlir.converge %1
      %cst1_i32 = spirv.Constant 1 : i32
      spirv.Branch ^bb3(%cst1_i32 : i32)
    ^bb5:  // pred: ^bb3
      spirv.BranchConditional %arg1, ^bb1, ^bb6
    ^bb6:  // pred: ^bb5
      spirv.mlir.merge %2 : i32
    }
    spirv.ReturnValue %0 : i32
  }
  spirv.func @break_from_switch(%arg0: i32, %arg1: i1) -> i32 "None" {
    spirv.Branch ^bb1
  ^bb1:  // pred: ^bb0
    %0 = spirv.mlir.selection -> i32 {
      spirv.Switch %arg0 : i32, [
        default: ^bb4(%arg0 : i32),
        1: ^bb1,
        2: ^bb1,
        3: ^bb2
      ]
    ^bb1:  // 2 preds: ^bb0, ^bb0
      %cst1_i32 = spirv.Constant 1 : i32
      %1 = spirv.mlir.diverge "None"
      spirv.BranchConditional %arg1, ^bb4(%cst1_i32 : i32), ^bb3
    ^bb2:  // 2 preds: ^bb0, ^bb3
      %2 = spirv.IAdd %arg0, %arg0 : i32
      spirv.Branch ^bb4(%2 : i32)
    ^bb3:  // pred: ^bb1
      spirv.mlir.converge %1
      spirv.Branch ^bb2
    ^bb4(%3: i32):  // 3 preds: ^bb0, ^bb1, ^bb2
      spirv.mlir.merge %3 : i32
    }
    spirv.ReturnValue %0 : i32
  }
  spirv.func @never_repeats(%arg0: i32, %arg1: i1) -> i32 "None" {
    spirv.Branch ^bb1(%arg0 : i32)
  ^bb1(%0: i32):  // pred: ^bb0
    spirv.mlir.loop {
      spirv.Branch ^bb1(%0 : i32)
    ^bb1(%1: i32):  // 2 preds: ^bb0, ^bb3
      spirv.Branch ^bb2
    ^bb2:  // pred: ^bb1
      spirv.ReturnValue %1 : i32
    ^bb3:  // no predecessors
      %cst1_i32 = spirv.Constant 1 : i32
      %2 = spirv.IAdd %1, %cst1_i32 : i32
      spirv.Branch ^bb1(%2 : i32)
    ^bb4:  // no predecessors
      spirv.mlir.merge
    }
    spirv.Unreachable
  }
}
