// RUN: --inline=default-pipeline=

spirv.module Logical GLSL450 {
  spirv.func @counter() -> i32 "None" attributes {sym_visibility = "private"} {
    %one = spirv.Constant 1 : i32
    %0 = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
    %1 = spirv.AtomicIIncrement <Invocation> <None> %0 : !spirv.ptr<i32, Function>
    spirv.ReturnValue %1 : i32
  }
  spirv.func @leaves_early(%c: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^end
    ^then:
      spirv.Return
    ^end:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.func @discards() "None" {
    spirv.Kill
  }
  spirv.func @kept() "DontInline" {
    spirv.Return
  }
  spirv.func @branches() "None" {
    spirv.Branch ^next
  ^next:
    spirv.Return
  }

  // The variable starts anew in each iteration, and only the body's block may be split.
  spirv.func @main(%c: i1) "None" {
    spirv.FunctionCall @leaves_early(%c) : (i1) -> ()
    spirv.FunctionCall @discards() : () -> ()
    spirv.FunctionCall @kept() : () -> ()
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.FunctionCall @branches() : () -> ()
      spirv.BranchConditional %c, ^body, ^end
    ^body:
      %0 = spirv.FunctionCall @counter() : () -> i32
      spirv.FunctionCall @branches() : () -> ()
      spirv.Branch ^continue
    ^continue:
      spirv.FunctionCall @branches() : () -> ()
      spirv.Branch ^header
    ^end:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
