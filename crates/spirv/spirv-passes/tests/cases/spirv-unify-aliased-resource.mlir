// The variable that stays is written now.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @read bind(0, 0) {aliased, non_writable} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>
  spirv.GlobalVariable @written bind(0, 0) {aliased, coherent} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "GLCompute" @main, @written, @read
}

// -----

// Elements don't line up, and a variable alone may alias another binding.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @gaps bind(0, 0) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=8> [0])>, StorageBuffer>
  spirv.GlobalVariable @dense bind(0, 0) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>
  spirv.GlobalVariable @late bind(0, 1) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [16])>, StorageBuffer>
  spirv.GlobalVariable @early bind(0, 1) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>
  spirv.GlobalVariable @alone bind(0, 2) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>
}

// -----

!wide = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i64, stride=8> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @narrow bind(0, 0) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>
  spirv.GlobalVariable @wide bind(0, 0) {aliased} : !wide
  spirv.func @f(%x: i64) "None" {
    %0 = spirv.Constant 0 : i32
    %wide = spirv.mlir.addressof @wide : !wide
    %first = spirv.AccessChain %wide[%0, %0] : !wide, i32, i32 -> !spirv.ptr<i64, StorageBuffer>
    spirv.Store "StorageBuffer" %first, %x : i64
    spirv.Return
  }
}
