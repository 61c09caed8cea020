spirv.module Logical GLSL450 {
  spirv.GlobalVariable @padded : !spirv.ptr<!spirv.struct<(i8, !spirv.array<2 x vector<3xf32>>, f16)>, StorageBuffer>
  spirv.GlobalVariable @matrix : !spirv.ptr<!spirv.struct<(f32, !spirv.matrix<2 x vector<3xf32>>, f32)>, PushConstant>
  spirv.GlobalVariable @given : !spirv.ptr<!spirv.struct<(f32 [64], !spirv.rtarray<f32> [128])>, StorageBuffer>
  spirv.GlobalVariable @shared : !spirv.ptr<!spirv.struct<(f32)>, Workgroup>
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @whole : !spirv.ptr<!spirv.struct<(f32)>, Uniform>
  spirv.func @f() "None" {
    %p = spirv.mlir.addressof @whole : !spirv.ptr<!spirv.struct<(f32)>, Uniform>
    %all = spirv.Load "Uniform" %p : !spirv.struct<(f32)>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @huge : !spirv.ptr<!spirv.struct<(!spirv.array<2000000000 x f32>)>, StorageBuffer>
}
