module {
  spirv.module Logical GLSL450 {
    spirv.SpecConstant @size spec_id(3) = 8 : i32
    spirv.SpecConstantComposite @pair (@size, @size) : vector<2xi32>
    spirv.EXT.SpecConstantCompositeReplicate @many (@size) : !spirv.array<9 x i32>
    spirv.func @constants() "None" {
      %true = spirv.Constant true
      %cst-1_i32 = spirv.Constant -1 : i32
      %cst255_ui8 = spirv.Constant 255 : ui8
      %cst_f16 = spirv.Constant 1.500000e+00 : f16
      %cst_vec_2xi32 = spirv.Constant dense<[1, 2]> : vector<2xi32>
      %cst = spirv.Constant dense<1.000000e+00> : tensor<6xf32> : !spirv.array<2 x !spirv.array<3 x f32>>
      %cst_0 = spirv.Constant [dense<0> : vector<2xi32>] : !spirv.array<1 x vector<2xi32>>
      %cst_1 = spirv.Constant dense<[[1, 2], [3, 4]]> : !spirv.arm.tensor<2x2xi32>
      %0 = spirv.EXT.ConstantCompositeReplicate [1 : i32] : !spirv.array<4 x vector<2xi32>>
      %1 = spirv.Undef : f32
      %2 = spirv.mlir.referenceof @size : i32
      %3 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%2, %cst-1_i32) : (i32, i32) -> i32
      spirv.Return
    }
  }
}
