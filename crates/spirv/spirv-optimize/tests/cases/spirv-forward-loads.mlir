!buffer = !spirv.ptr<!spirv.struct<(!spirv.array<1024 x f32, stride=4> [0])>, StorageBuffer>
!element = !spirv.ptr<f32, StorageBuffer>

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @fixed bind(0, 0) : !buffer
  spirv.GlobalVariable @x bind(0, 1) : !buffer
  spirv.GlobalVariable @y bind(0, 2) : !buffer
  spirv.GlobalVariable @aliased bind(0, 3) {aliased} : !buffer
  spirv.GlobalVariable @alias bind(0, 4) {aliased} : !buffer

  spirv.func @past_a_store_to_another_buffer(%i: i32, %v: f32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %x = spirv.mlir.addressof @x : !buffer
    %y = spirv.mlir.addressof @y : !buffer
    %p = spirv.AccessChain %x[%c0, %i] : !buffer, i32, i32 -> !element
    %q = spirv.AccessChain %y[%c0, %i] : !buffer, i32, i32 -> !element
    spirv.Store "StorageBuffer" %p, %v : f32
    spirv.Store "StorageBuffer" %q, %v : f32
    %r = spirv.Load "StorageBuffer" %p : f32
    spirv.ReturnValue %r : f32
  }

  spirv.func @not_past_a_store_to_another_index(%i: i32, %j: i32, %v: f32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %x = spirv.mlir.addressof @x : !buffer
    %p = spirv.AccessChain %x[%c0, %i] : !buffer, i32, i32 -> !element
    %q = spirv.AccessChain %x[%c0, %j] : !buffer, i32, i32 -> !element
    %a = spirv.Load "StorageBuffer" %p : f32
    spirv.Store "StorageBuffer" %q, %v : f32
    %b = spirv.Load "StorageBuffer" %p : f32
    %r = spirv.FAdd %a, %b : f32
    spirv.ReturnValue %r : f32
  }

  spirv.func @past_a_barrier_only_if_nothing_writes(%i: i32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %fixed = spirv.mlir.addressof @fixed : !buffer
    %x = spirv.mlir.addressof @x : !buffer
    %p = spirv.AccessChain %fixed[%c0, %i] : !buffer, i32, i32 -> !element
    %q = spirv.AccessChain %x[%c0, %i] : !buffer, i32, i32 -> !element
    %a = spirv.Load "StorageBuffer" %p : f32
    spirv.Store "StorageBuffer" %q, %a : f32
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory>
    %b = spirv.Load "StorageBuffer" %p : f32
    %c = spirv.Load "StorageBuffer" %q : f32
    %r = spirv.FAdd %b, %c : f32
    spirv.ReturnValue %r : f32
  }

  spirv.func @not_into_a_loop(%n: i32, %v: f32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %x = spirv.mlir.addressof @x : !buffer
    %p = spirv.AccessChain %x[%c0, %n] : !buffer, i32, i32 -> !element
    spirv.Store "StorageBuffer" %p, %v : f32
    %r = spirv.mlir.loop -> f32 {
      spirv.Branch ^header(%c0, %v : i32, f32)
    ^header(%i: i32, %sum: f32):
      %more = spirv.SLessThan %i, %n : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %old = spirv.Load "StorageBuffer" %p : f32
      %next = spirv.FAdd %old, %sum : f32
      spirv.Store "StorageBuffer" %p, %next : f32
      %after = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%after, %next : i32, f32)
    ^merge:
      spirv.mlir.merge %sum : f32
    }
    spirv.ReturnValue %r : f32
  }

  spirv.func @not_out_of_a_branch(%c: i1, %v: f32, %w: f32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %x = spirv.mlir.addressof @x : !buffer
    %p = spirv.AccessChain %x[%c0, %c0] : !buffer, i32, i32 -> !element
    spirv.Store "StorageBuffer" %p, %v : f32
    %r = spirv.mlir.selection -> f32 {
      spirv.BranchConditional %c, ^then, ^merge(%v : f32)
    ^then:
      spirv.Store "StorageBuffer" %p, %w : f32
      spirv.Branch ^merge(%v : f32)
    ^merge(%m: f32):
      spirv.mlir.merge %m : f32
    }
    %a = spirv.Load "StorageBuffer" %p : f32
    spirv.ReturnValue %a : f32
  }

  spirv.func @not_past_a_store_to_an_alias_or_if_volatile(%v: f32) -> f32 "None" {
    %c0 = spirv.Constant 0 : i32
    %aliased = spirv.mlir.addressof @aliased : !buffer
    %x = spirv.mlir.addressof @x : !buffer
    %p = spirv.AccessChain %aliased[%c0, %c0] : !buffer, i32, i32 -> !element
    %q = spirv.AccessChain %x[%c0, %c0] : !buffer, i32, i32 -> !element
    %alias = spirv.mlir.addressof @alias : !buffer
    %other = spirv.AccessChain %alias[%c0, %c0] : !buffer, i32, i32 -> !element
    %negated = spirv.FNegate %v : f32
    spirv.Store "StorageBuffer" %p, %v : f32
    spirv.Store "StorageBuffer" %other, %negated : f32
    %a = spirv.Load "StorageBuffer" %p : f32
    spirv.Store "StorageBuffer" %q, %v : f32
    %b = spirv.Load "StorageBuffer" %q ["Volatile"] : f32
    %r = spirv.FAdd %a, %b : f32
    spirv.ReturnValue %r : f32
  }
}
