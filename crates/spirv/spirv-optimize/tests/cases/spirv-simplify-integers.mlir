spirv.module Logical GLSL450 {
  spirv.GlobalVariable @id built_in("LocalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @out : !spirv.ptr<i32, Private>

  spirv.func @ids_are_within_the_workgroup() "None" {
    %c8 = spirv.Constant 8 : i32
    %c64 = spirv.Constant 64 : i32
    %id = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
    %ids = spirv.Load "Input" %id : vector<3xi32>
    %x = spirv.CompositeExtract %ids[0 : i32] : vector<3xi32>
    %y = spirv.CompositeExtract %ids[1 : i32] : vector<3xi32>
    %same = spirv.UMod %x, %c64 : i32
    %row = spirv.SDiv %same, %c8 : i32
    %r = spirv.IAdd %row, %y : i32
    %out = spirv.mlir.addressof @out : !spirv.ptr<i32, Private>
    spirv.Store "Private" %out, %r : i32
    spirv.Return
  }
  spirv.ExecutionMode @ids_are_within_the_workgroup "LocalSize", 64, 1, 1

  spirv.func @a_sign_that_is_unknown_stays(%x: i32) -> i32 "None" {
    %c8 = spirv.Constant 8 : i32
    %r = spirv.SDiv %x, %c8 : i32
    spirv.ReturnValue %r : i32
  }

  spirv.func @a_sum_that_may_wrap_has_no_bounds(%x: i32) -> i1 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c2147483647 = spirv.Constant 2147483647 : i32
    %natural = spirv.BitwiseAnd %x, %c2147483647 : i32
    %sum = spirv.IAdd %natural, %c1 : i32
    %r = spirv.SLessThan %sum, %c0 : i32
    spirv.ReturnValue %r : i1
  }

  spirv.func @a_branch_bounds_what_it_tests(%x: i32) -> i32 "None" {
    %c16 = spirv.Constant 16 : i32
    %small = spirv.ULessThan %x, %c16 : i32
    %r = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %small, ^then, ^merge(%c16 : i32)
    ^then:
      %inside = spirv.UMod %x, %c16 : i32
      spirv.Branch ^merge(%inside : i32)
    ^merge(%m: i32):
      spirv.mlir.merge %m : i32
    }
    %outside = spirv.UMod %x, %c16 : i32
    %both = spirv.IAdd %r, %outside : i32
    spirv.ReturnValue %both : i32
  }

  spirv.func @the_bytes_of_a_word_share_its_index(%word: i32) -> i32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %c3 = spirv.Constant 3 : i32
    %c4 = spirv.Constant 4 : i32
    %r = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%c0, %c0 : i32, i32)
    ^header(%i: i32, %sum: i32):
      %more = spirv.SLessThan %i, %c4 : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %start = spirv.IMul %word, %c4 : i32
      %byte = spirv.IAdd %start, %i : i32
      %high = spirv.ShiftRightLogical %byte, %c2 : i32, i32
      %low = spirv.BitwiseAnd %byte, %c3 : i32
      %next = spirv.BitwiseXor %high, %low : i32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, i32)
    ^merge:
      spirv.mlir.merge %sum : i32
    }
    spirv.ReturnValue %r : i32
  }

  spirv.func @a_counter_that_may_wrap_has_no_bounds(%n: i32) -> i32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c2 = spirv.Constant 2 : i32
    %r = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%c0, %c0 : i32, i32)
    ^header(%i: i32, %sum: i32):
      %more = spirv.SLessThan %i, %n : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %next = spirv.SDiv %i, %c2 : i32
      %after = spirv.IAdd %i, %c2 : i32
      spirv.Branch ^header(%after, %next : i32, i32)
    ^merge:
      spirv.mlir.merge %sum : i32
    }
    spirv.ReturnValue %r : i32
  }

  spirv.func @a_small_number_needs_no_extension(%x: i32) -> i32 "None" {
    %c24 = spirv.Constant 24 : i32
    %c25 = spirv.Constant 25 : i32
    %small = spirv.ShiftRightLogical %x, %c25 : i32, i32
    %top = spirv.ShiftLeftLogical %small, %c24 : i32, i32
    %r = spirv.ShiftRightArithmetic %top, %c24 : i32, i32
    spirv.ReturnValue %r : i32
  }
}
