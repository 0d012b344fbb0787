//! Conversions to the llvm dialect that are run by hand.

use crate::command::text;

fn converted(flag: &str, program: &str) -> String {
    let run = terrace::opt().capture([flag], program);
    assert!(run.succeeded, "{}", run.messages);
    text(&run.output).to_owned()
}

#[test]
fn what_linalg_and_affine_ops_depend_on_waits_for_them() {
    let program = "func.func @main(%a: memref<4x4xf32>) {
      linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
      affine.for %i = 0 to 4 {
        %one = arith.constant 1 : index
        %two = arith.addi %one, %one : index
        %x = affine.load %a[%i, symbol(%two)] : memref<4x4xf32>
        %y = arith.negf %x : f32
      }
      return
    }";
    let output = converted("--convert-to-llvm", program);
    assert!(["linalg.matmul", "arith.addi", "llvm.fneg"].iter().all(|op| output.contains(op)), "{output}");
}

#[test]
fn options_promise_order_and_alignment() {
    let program = "func.func @main(%a: memref<8xf32>, %i: index) -> f32 {
      %row = vector.load %a[%i] : memref<8xf32>, vector<8xf32>
      %sum = vector.reduction <add>, %row : vector<8xf32> into f32
      return %sum : f32
    }";
    let promises = |flag| ["reassoc", "alignment = 32"].map(|word| converted(flag, program).contains(word));
    assert_eq!(
        promises("--convert-vector-to-llvm=enable-x86vector vector-contract-lowering=outerproduct"),
        [false; 2]
    );
    assert_eq!(
        promises("--convert-vector-to-llvm=reassociate-fp-reductions use-vector-alignment"),
        [true; 2]
    );
}
