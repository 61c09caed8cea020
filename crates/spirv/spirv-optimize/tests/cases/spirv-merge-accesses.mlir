!buffer = !spirv.ptr<!spirv.struct<(!spirv.array<1024 x f32, stride=4> [0])>, StorageBuffer>
!element = !spirv.ptr<f32, StorageBuffer>

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @swapped bind(0, 0) : !buffer
  spirv.GlobalVariable @odd bind(0, 1) : !buffer
  spirv.GlobalVariable @half bind(0, 2) : !buffer
  spirv.GlobalVariable @overlapped bind(0, 3) : !buffer
  spirv.GlobalVariable @walked bind(0, 4) : !buffer

  spirv.func @a_pair_is_loaded_and_stored(%i: i32) "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %even = spirv.IMul %i, %c2 : i32
    %odd = spirv.IAdd %even, %c1 : i32
    %swapped = spirv.mlir.addressof @swapped : !buffer
    %p = spirv.AccessChain %swapped[%c0, %even] : !buffer, i32, i32 -> !element
    %q = spirv.AccessChain %swapped[%c0, %odd] : !buffer, i32, i32 -> !element
    %a = spirv.Load "StorageBuffer" %p : f32
    %b = spirv.Load "StorageBuffer" %q : f32
    spirv.Store "StorageBuffer" %p, %b : f32
    spirv.Store "StorageBuffer" %q, %a : f32
    spirv.Return
  }

  spirv.func @not_if_the_lane_is_unknown(%i: i32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %j = spirv.IAdd %i, %c1 : i32
    %odd = spirv.mlir.addressof @odd : !buffer
    %p = spirv.AccessChain %odd[%c0, %i] : !buffer, i32, i32 -> !element
    %q = spirv.AccessChain %odd[%c0, %j] : !buffer, i32, i32 -> !element
    %a = spirv.Load "StorageBuffer" %p : f32
    %b = spirv.Load "StorageBuffer" %q : f32
    %r = spirv.FAdd %a, %b : f32
    spirv.ReturnValue %r : f32
  }

  spirv.func @not_across_a_barrier(%i: i32, %v: f32) "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %even = spirv.IMul %i, %c2 : i32
    %odd = spirv.IAdd %even, %c1 : i32
    %half = spirv.mlir.addressof @half : !buffer
    %p = spirv.AccessChain %half[%c0, %even] : !buffer, i32, i32 -> !element
    %q = spirv.AccessChain %half[%c0, %odd] : !buffer, i32, i32 -> !element
    spirv.Store "StorageBuffer" %p, %v : f32
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory>
    spirv.Store "StorageBuffer" %q, %v : f32
    spirv.Return
  }

  spirv.func @not_across_a_load_of_what_may_be_stored(%i: i32, %j: i32, %v: f32) "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %even = spirv.IMul %i, %c2 : i32
    %odd = spirv.IAdd %even, %c1 : i32
    %other = spirv.IMul %j, %c2 : i32
    %overlapped = spirv.mlir.addressof @overlapped : !buffer
    %p = spirv.AccessChain %overlapped[%c0, %even] : !buffer, i32, i32 -> !element
    %q = spirv.AccessChain %overlapped[%c0, %odd] : !buffer, i32, i32 -> !element
    %o = spirv.AccessChain %overlapped[%c0, %other] : !buffer, i32, i32 -> !element
    spirv.Store "StorageBuffer" %p, %v : f32
    %a = spirv.Load "StorageBuffer" %o : f32
    spirv.Store "StorageBuffer" %q, %a : f32
    spirv.Return
  }

  spirv.func @a_long_loop_is_unrolled_for_it(%v: f32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c1024 = spirv.Constant 1024 : i32
    %walked = spirv.mlir.addressof @walked : !buffer
    %r = spirv.mlir.loop -> f32 {
      spirv.Branch ^header(%c0, %v : i32, f32)
    ^header(%i: i32, %sum: f32):
      %more = spirv.SLessThan %i, %c1024 : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %p = spirv.AccessChain %walked[%c0, %i] : !buffer, i32, i32 -> !element
      %a = spirv.Load "StorageBuffer" %p : f32
      %next = spirv.FAdd %sum, %a : f32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, f32)
    ^merge:
      spirv.mlir.merge %sum : f32
    }
    spirv.ReturnValue %r : f32
  }
}
