spirv.module Logical GLSL450 {
  spirv.func @few_trips() -> i32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c32 = spirv.Constant 32 : i32
    %r = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%c0, %c0 : i32, i32)
    ^header(%i: i32, %sum: i32):
      %more = spirv.SLessThan %i, %c32 : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %next = spirv.IAdd %sum, %i : i32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, i32)
    ^merge:
      spirv.mlir.merge %sum : i32
    }
    spirv.ReturnValue %r : i32
  }

  spirv.func @too_many_trips() -> i32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c33 = spirv.Constant 33 : i32
    %r = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%c0, %c0 : i32, i32)
    ^header(%i: i32, %sum: i32):
      %more = spirv.SLessThan %i, %c33 : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %next = spirv.IAdd %sum, %i : i32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, i32)
    ^merge:
      spirv.mlir.merge %sum : i32
    }
    spirv.ReturnValue %r : i32
  }

  spirv.func @a_hint_of_its_own() -> i32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %r = spirv.mlir.loop control(DontUnroll) -> i32 {
      spirv.Branch ^header(%c0, %c0 : i32, i32)
    ^header(%i: i32, %sum: i32):
      %more = spirv.SLessThan %i, %c2 : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %next = spirv.IAdd %sum, %i : i32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, i32)
    ^merge:
      spirv.mlir.merge %sum : i32
    }
    spirv.ReturnValue %r : i32
  }
}
