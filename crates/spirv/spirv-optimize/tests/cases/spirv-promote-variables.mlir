!number = !spirv.ptr<i32, Function>
!pair = !spirv.ptr<!spirv.array<2 x i32>, Function>

spirv.module Logical GLSL450 {
  spirv.func @through_a_loop(%n: i32) -> i32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %v = spirv.Variable init(%c1) : !number
    %r = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%c0, %c0 : i32, i32)
    ^header(%i: i32, %sum: i32):
      %more = spirv.SLessThan %i, %n : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %old = spirv.Load "Function" %v : i32
      %next = spirv.IMul %old, %i : i32
      spirv.Store "Function" %v, %next : i32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, i32)
    ^merge:
      spirv.mlir.merge %sum : i32
    }
    %last = spirv.Load "Function" %v : i32
    spirv.ReturnValue %last : i32
  }

  spirv.func @an_array_with_constant_indices(%c: i1, %x: i32) -> i32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %start = spirv.Constant dense<[5, 7]> : tensor<2xi32> : !spirv.array<2 x i32>
    %v = spirv.Variable init(%start) : !pair
    %p = spirv.AccessChain %v[%c0] : !pair, i32 -> !number
    %q = spirv.AccessChain %v[%c1] : !pair, i32 -> !number
    %r = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^then, ^merge(%x : i32)
    ^then:
      spirv.Store "Function" %p, %x : i32
      spirv.Branch ^merge(%x : i32)
    ^merge(%m: i32):
      spirv.mlir.merge %m : i32
    }
    %a = spirv.Load "Function" %p : i32
    %b = spirv.Load "Function" %q : i32
    %s = spirv.IAdd %a, %b : i32
    spirv.ReturnValue %s : i32
  }

  spirv.func @not_with_another_index(%i: i32) -> i32 "None" {
    %c0 = spirv.Constant 0 : i32
    %v = spirv.Variable : !pair
    %p = spirv.AccessChain %v[%c0] : !pair, i32 -> !number
    %q = spirv.AccessChain %v[%i] : !pair, i32 -> !number
    spirv.Store "Function" %p, %i : i32
    %r = spirv.Load "Function" %q : i32
    spirv.ReturnValue %r : i32
  }
}
