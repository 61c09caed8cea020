spirv.module Logical GLSL450 {
  spirv.func @a_constant_condition(%x: i32, %y: i32) -> i32 "None" {
    %true = spirv.Constant true
    %r = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %true, ^then, ^merge(%y : i32)
    ^then:
      %q = spirv.SDiv %x, %y : i32
      spirv.Branch ^merge(%q : i32)
    ^merge(%m: i32):
      spirv.mlir.merge %m : i32
    }
    spirv.ReturnValue %r : i32
  }

  spirv.func @one_trip(%x: i32) -> i32 "None" {
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %r = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%c1, %x : i32, i32)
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

  spirv.func @a_cheap_side_is_flattened(%c: i1, %x: i32, %y: i32) -> i32 "None" {
    %r = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^then, ^merge(%y : i32)
    ^then:
      %s = spirv.IAdd %x, %y : i32
      spirv.Branch ^merge(%s : i32)
    ^merge(%m: i32):
      spirv.mlir.merge %m : i32
    }
    spirv.ReturnValue %r : i32
  }

  spirv.func @a_division_is_not(%c: i1, %x: i32, %y: i32) -> i32 "None" {
    %r = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^then, ^merge(%y : i32)
    ^then:
      %s = spirv.UDiv %x, %y : i32
      spirv.Branch ^merge(%s : i32)
    ^merge(%m: i32):
      spirv.mlir.merge %m : i32
    }
    spirv.ReturnValue %r : i32
  }

  spirv.func @nor_a_shift_by_a_variable(%c: i1, %x: i32, %y: i32) -> i32 "None" {
    %r = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^then, ^merge(%y : i32)
    ^then:
      %s = spirv.ShiftLeftLogical %x, %y : i32, i32
      spirv.Branch ^merge(%s : i32)
    ^merge(%m: i32):
      spirv.mlir.merge %m : i32
    }
    spirv.ReturnValue %r : i32
  }

  spirv.func @nor_a_selection_that_forbids_it(%c: i1, %x: i32, %y: i32) -> i32 "None" {
    %r = spirv.mlir.selection control(DontFlatten) -> i32 {
      spirv.BranchConditional %c, ^then, ^merge(%y : i32)
    ^then:
      spirv.Branch ^merge(%x : i32)
    ^merge(%m: i32):
      spirv.mlir.merge %m : i32
    }
    spirv.ReturnValue %r : i32
  }
}
