// RUN: --inline --canonicalize --cse

spirv.module Logical GLSL450 {
  // What only computes merges. A derivative stays in its block, what is unused goes, and what may write stays.
  spirv.func @effects(%x: f32, %p: !spirv.ptr<f32, Function>) -> f32 "DontInline" {
    %first = spirv.GL.SmoothStep %x, %x, %x : (f32, f32, f32) -> f32
    %early = spirv.DPdx %first : (f32) -> f32
    %unused = spirv.Fwidth %x : (f32) -> f32
    %fraction = spirv.GL.Modf %x, %p : (f32, !spirv.ptr<f32, Function>) -> f32
    spirv.Branch ^next
  ^next:
    %second = spirv.GL.SmoothStep %x, %x, %x : (f32, f32, f32) -> f32
    %late = spirv.DPdx %second : (f32) -> f32
    %sum = spirv.FAdd %early, %late : f32
    spirv.ReturnValue %sum : f32
  }

  // The continue block and the merge block stay though nothing leads to them, and the block before them goes.
  spirv.func @required_blocks(%n: i32) -> i32 "DontInline" {
    %result = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%n : i32)
    ^header(%i: i32):
      spirv.ReturnValue %i : i32
    ^unreachable:
      %twice = spirv.IAdd %i, %i : i32
      spirv.Branch ^continue
    ^continue:
      spirv.Branch ^header(%twice : i32)
    ^merge:
      spirv.mlir.merge %twice : i32
    }
    spirv.ReturnValue %result : i32
  }

  // The instruction that says which function this is does not go along into the caller.
  spirv.func @described() "None" {
    %self = spirv.mlir.id @described
    spirv.ExtInst %self, %self ["NonSemantic.Shader.DebugInfo.100", 101] : (none, none) -> ()
    spirv.DemoteToHelperInvocation : () -> ()
    spirv.Return
  }
  spirv.func @caller() "None" {
    spirv.FunctionCall @described() : () -> ()
    spirv.Return
  }
}
