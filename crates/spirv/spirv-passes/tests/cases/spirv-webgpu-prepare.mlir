spirv.module Logical GLSL450 {
  spirv.func @f(%x: i32, %narrow: i16, %y: vector<2xf32>) "None" {
    %0 = spirv.IAddCarry %x, %x : !spirv.struct<(i32, i32)>
    %1 = spirv.UMulExtended %narrow, %narrow : !spirv.struct<(i16, i16)>
    %2 = spirv.IsNan %y : vector<2xf32>
    spirv.Return
  }
}
