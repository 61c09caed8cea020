spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Int16, Int64], []> {
  // Each is written before the first that needs it.
  spirv.GlobalVariable @sizes initializer(@pair) : !spirv.ptr<vector<2xi32>, Private>
  spirv.SpecConstantComposite @pair (@size, @size) : vector<2xi32>
  spirv.SpecConstant @size spec_id(7) = 64 : i32

  spirv.func @main() "None" {
    // A binary has one type, and one constant, for these two.
    %signless = spirv.Constant dense<[1, 2]> : vector<2xi32>
    %unsigned = spirv.Constant dense<[1, 2]> : vector<2xui32>
    %zero_extended = spirv.Constant -1 : i16
    %sign_extended = spirv.Constant -1 : si16
    %two_words = spirv.Constant 0x100000002 : i64
    %rows = spirv.Constant dense<[1, 2, 2, 1]> : tensor<4xi32> : !spirv.array<2 x !spirv.array<2 x i32>>
    %too_long_to_list = spirv.Constant dense<0> : tensor<70000xi32> : !spirv.array<70000 x i32>
    %size = spirv.mlir.referenceof @size : i32
    %area = spirv.SpecConstantOperation wraps "spirv.IMul"(%size, %size) : (i32, i32) -> i32
    %any = spirv.Undef : i32
    %sum = spirv.IAdd %area, %any : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
