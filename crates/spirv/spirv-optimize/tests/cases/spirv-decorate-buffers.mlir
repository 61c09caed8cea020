!buffer = !spirv.ptr<!spirv.struct<(!spirv.array<1024 x f32, stride=4> [0])>, StorageBuffer>
!element = !spirv.ptr<f32, StorageBuffer>

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @read bind(0, 0) : !buffer
  spirv.GlobalVariable @written bind(0, 1) : !buffer
  spirv.GlobalVariable @one_view bind(0, 2) : !buffer
  spirv.GlobalVariable @other_view bind(0, 2) : !buffer
  spirv.GlobalVariable @aliased bind(0, 3) {aliased} : !buffer

  spirv.func @main() "None" {
    %c0 = spirv.Constant 0 : i32
    %read = spirv.mlir.addressof @read : !buffer
    %written = spirv.mlir.addressof @written : !buffer
    %one_view = spirv.mlir.addressof @one_view : !buffer
    %other_view = spirv.mlir.addressof @other_view : !buffer
    %aliased = spirv.mlir.addressof @aliased : !buffer
    %p = spirv.AccessChain %read[%c0, %c0] : !buffer, i32, i32 -> !element
    %q = spirv.AccessChain %written[%c0, %c0] : !buffer, i32, i32 -> !element
    %r = spirv.AccessChain %one_view[%c0, %c0] : !buffer, i32, i32 -> !element
    %s = spirv.AccessChain %other_view[%c0, %c0] : !buffer, i32, i32 -> !element
    %t = spirv.AccessChain %aliased[%c0, %c0] : !buffer, i32, i32 -> !element
    %a = spirv.Load "StorageBuffer" %p : f32
    %b = spirv.Load "StorageBuffer" %r : f32
    %c = spirv.Load "StorageBuffer" %t : f32
    %sum = spirv.FAdd %a, %b : f32
    spirv.Store "StorageBuffer" %q, %sum : f32
    spirv.Store "StorageBuffer" %s, %c : f32
    spirv.Return
  }
}
