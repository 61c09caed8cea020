!buffer = !spirv.ptr<!spirv.struct<(!spirv.array<64 x f32, stride=4> [0])>, StorageBuffer>
!element = !spirv.ptr<f32, StorageBuffer>

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @same_element_in bind(0, 0) {aliased} : !buffer
  spirv.GlobalVariable @adjacent_elements_in bind(0, 1) {aliased} : !buffer
  spirv.GlobalVariable @not_if_scattered_in bind(0, 2) {aliased} : !buffer
  spirv.GlobalVariable @not_if_it_writes_in bind(0, 3) {aliased} : !buffer

  spirv.func @same_element(%at: i32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %zero = spirv.Constant 0.0 : f32
    %x = spirv.mlir.addressof @same_element_in : !buffer
    %r = spirv.mlir.loop -> f32 {
      spirv.Branch ^header(%c0, %zero : i32, f32)
    ^header(%i: i32, %sum: f32):
      %more = spirv.SLessThan %i, %c2 : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %index = spirv.IAdd %at, %c1 : i32
      %p = spirv.AccessChain %x[%c0, %index] : !buffer, i32, i32 -> !element
      %v = spirv.Load "StorageBuffer" %p : f32
      %next = spirv.FAdd %sum, %v : f32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, f32)
    ^merge:
      spirv.mlir.merge %sum : f32
    }
    spirv.ReturnValue %r : f32
  }

  spirv.func @adjacent_elements(%at: i32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %zero = spirv.Constant 0.0 : f32
    %x = spirv.mlir.addressof @adjacent_elements_in : !buffer
    %r = spirv.mlir.loop -> f32 {
      spirv.Branch ^header(%c0, %zero : i32, f32)
    ^header(%i: i32, %sum: f32):
      %more = spirv.SLessThan %i, %c2 : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %index = spirv.IAdd %i, %c2 : i32
      %p = spirv.AccessChain %x[%c0, %index] : !buffer, i32, i32 -> !element
      %v = spirv.Load "StorageBuffer" %p : f32
      %next = spirv.FAdd %sum, %v : f32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, f32)
    ^merge:
      spirv.mlir.merge %sum : f32
    }
    spirv.ReturnValue %r : f32
  }

  spirv.func @not_if_scattered(%at: i32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %zero = spirv.Constant 0.0 : f32
    %x = spirv.mlir.addressof @not_if_scattered_in : !buffer
    %r = spirv.mlir.loop -> f32 {
      spirv.Branch ^header(%c0, %zero : i32, f32)
    ^header(%i: i32, %sum: f32):
      %more = spirv.SLessThan %i, %c2 : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %index = spirv.IMul %i, %at : i32
      %p = spirv.AccessChain %x[%c0, %index] : !buffer, i32, i32 -> !element
      %v = spirv.Load "StorageBuffer" %p : f32
      %next = spirv.FAdd %sum, %v : f32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, f32)
    ^merge:
      spirv.mlir.merge %sum : f32
    }
    spirv.ReturnValue %r : f32
  }

  spirv.func @not_if_it_writes(%at: i32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %c2 = spirv.Constant 2 : i32
    %zero = spirv.Constant 0.0 : f32
    %x = spirv.mlir.addressof @not_if_it_writes_in : !buffer
    %r = spirv.mlir.loop -> f32 {
      spirv.Branch ^header(%c0, %zero : i32, f32)
    ^header(%i: i32, %sum: f32):
      %more = spirv.SLessThan %i, %c2 : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %index = spirv.IAdd %at, %c1 : i32
      %p = spirv.AccessChain %x[%c0, %index] : !buffer, i32, i32 -> !element
      %v = spirv.Load "StorageBuffer" %p : f32
      spirv.Store "StorageBuffer" %p, %sum : f32
      %next = spirv.FAdd %sum, %v : f32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, f32)
    ^merge:
      spirv.mlir.merge %sum : f32
    }
    spirv.ReturnValue %r : f32
  }
}
