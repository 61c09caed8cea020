!buffer = !spirv.ptr<!spirv.struct<(!spirv.array<1024 x f32, stride=4> [0])>, StorageBuffer>
!element = !spirv.ptr<f32, StorageBuffer>

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @x bind(0, 0) : !buffer

  spirv.func @a_value_that_only_feeds_itself(%n: i32, %v: f32) "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %x = spirv.mlir.addressof @x : !buffer
    %r = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%c0, %c0 : i32, i32)
    ^header(%i: i32, %sum: i32):
      %more = spirv.SLessThan %i, %n : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %p = spirv.AccessChain %x[%c0, %i] : !buffer, i32, i32 -> !element
      spirv.Store "StorageBuffer" %p, %v : f32
      %next = spirv.IMul %sum, %i : i32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, i32)
    ^merge:
      spirv.mlir.merge %sum : i32
    }
    spirv.Return
  }

  spirv.func @a_selection_that_only_loads(%c: i1, %v: f32) "None" {
    %c0 = spirv.Constant 0 : i32
    %x = spirv.mlir.addressof @x : !buffer
    %r = spirv.mlir.selection -> f32 {
      spirv.BranchConditional %c, ^then, ^merge(%v : f32)
    ^then:
      %p = spirv.AccessChain %x[%c0, %c0] : !buffer, i32, i32 -> !element
      %a = spirv.Load "StorageBuffer" %p : f32
      spirv.Branch ^merge(%a : f32)
    ^merge(%m: f32):
      spirv.mlir.merge %m : f32
    }
    spirv.Return
  }
}
