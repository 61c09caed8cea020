spirv.module Logical GLSL450 {
  spirv.func @a_quotient_and_a_remainder_share_a_division(%x: i32) -> i32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c7 = spirv.Constant 7 : i32
    %q = spirv.SDiv %x, %c7 : i32
    %size = spirv.GL.SAbs %x : i32
    %n = spirv.GL.SAbs %c7 : i32
    %rest = spirv.UMod %size, %n : i32
    %negative = spirv.SLessThan %x, %c0 : i32
    %negated = spirv.SNegate %rest : i32
    %signed = spirv.Select %negative, %negated, %rest : i1, i32
    %r = spirv.BitwiseXor %q, %signed : i32
    spirv.ReturnValue %r : i32
  }

  spirv.func @a_range_decides_a_branch(%x: i32, %y: i32) -> i32 "None" {
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %c15 = spirv.Constant 15 : i32
    %c16 = spirv.Constant 16 : i32
    %low = spirv.BitwiseAnd %x, %c15 : i32
    %small = spirv.SLessThan %low, %c16 : i32
    %r = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %small, ^then, ^merge(%x : i32)
    ^then:
      %a = spirv.IAdd %y, %c1 : i32
      spirv.Branch ^merge(%a : i32)
    ^merge(%m: i32):
      spirv.mlir.merge %m : i32
    }
    %b = spirv.IAdd %r, %c2 : i32
    spirv.ReturnValue %b : i32
  }
}
