!part = !spirv.struct<(f32 [0])>
!buffer = !spirv.ptr<!spirv.struct<(!part [0], !spirv.rtarray<f32, stride=4> [4])>, StorageBuffer>

spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader], []> {
  // From version 1.4, it lists the buffer that it reaches through a call.
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1

  spirv.func @main() "None" {
    %x = spirv.FunctionCall @read() : () -> f32
    %square = spirv.FMul %x, %x {no_contraction} : f32
    %sum = spirv.FAdd %square, %x {no_contraction} : f32
    %root = spirv.GL.Sqrt %sum : f32
    spirv.Return
  }
  // The struct inside the buffer is no Block.
  spirv.func @read() -> f32 "Pure" {
    %0 = spirv.Constant 0 : i32
    %input = spirv.mlir.addressof @input : !buffer
    %part = spirv.AccessChain %input[%0] : !buffer, i32 -> !spirv.ptr<!part, StorageBuffer>
    %number = spirv.AccessChain %part[%0] : !spirv.ptr<!part, StorageBuffer>, i32 -> !spirv.ptr<f32, StorageBuffer>
    %x = spirv.Load "StorageBuffer" %number ["Volatile|Aligned", 4] : f32
    spirv.ReturnValue %x : f32
  }
  spirv.GlobalVariable @input bind(0, 0) {aliased, non_writable} : !buffer
  spirv.GlobalVariable @unused bind(0, 1) : !buffer
}
