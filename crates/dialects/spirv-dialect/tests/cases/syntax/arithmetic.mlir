module {
  spirv.module Logical GLSL450 {
    spirv.func @arithmetic(%arg0: i32, %arg1: f32, %arg2: i1, %arg3: vector<4xi32>, %arg4: vector<4xf32>, %arg5: vector<4xi1>) "None" {
      %0 = spirv.IAdd %arg0, %arg0 : i32
      %1 = spirv.ISub %arg0, %arg0 : i32
      %2 = spirv.IMul %arg0, %arg0 : i32
      %3 = spirv.UDiv %arg0, %arg0 : i32
      %4 = spirv.SDiv %arg0, %arg0 : i32
      %5 = spirv.UMod %arg0, %arg0 : i32
      %6 = spirv.SRem %arg0, %arg0 : i32
      %7 = spirv.SMod %arg0, %arg0 : i32
      %8 = spirv.FAdd %arg4, %arg4 : vector<4xf32>
      %9 = spirv.FSub %arg4, %arg4 : vector<4xf32>
      %10 = spirv.FMul %arg4, %arg4 : vector<4xf32>
      %11 = spirv.FDiv %arg4, %arg4 : vector<4xf32>
      %12 = spirv.FRem %arg4, %arg4 : vector<4xf32>
      %13 = spirv.FMod %arg4, %arg4 : vector<4xf32>
      %14 = spirv.SNegate %arg3 : vector<4xi32>
      %15 = spirv.FNegate %arg1 : f32
      %16 = spirv.IAddCarry %arg0, %arg0 : !spirv.struct<(i32, i32)>
      %17 = spirv.ISubBorrow %arg0, %arg0 : !spirv.struct<(i32, i32)>
      %18 = spirv.UMulExtended %arg0, %arg0 : !spirv.struct<(i32, i32)>
      %19 = spirv.SMulExtended %arg0, %arg0 : !spirv.struct<(i32, i32)>
      %20 = spirv.VectorTimesScalar %arg4, %arg1 : (vector<4xf32>, f32) -> vector<4xf32>
      %21 = spirv.Dot %arg4, %arg4 : vector<4xf32> -> f32
      %22 = spirv.IAdd %arg0, %arg0 {no_signed_wrap} : i32
      %23 = spirv.FMul %arg1, %arg1 {fp_fast_math_mode = #spirv.fastmath_mode<NotNaN|NSZ>} : f32
      spirv.Return
    }
    spirv.func @bits(%arg0: i32, %arg1: f32, %arg2: i1, %arg3: vector<4xi32>, %arg4: vector<4xf32>, %arg5: vector<4xi1>) "None" {
      %0 = spirv.BitwiseAnd %arg0, %arg0 : i32
      %1 = spirv.BitwiseOr %arg0, %arg0 : i32
      %2 = spirv.BitwiseXor %arg0, %arg0 : i32
      %3 = spirv.Not %arg0 : i32
      %4 = spirv.BitCount %arg0 : i32
      %5 = spirv.BitReverse %arg0 : i32
      %6 = spirv.ShiftLeftLogical %arg0, %arg0 : i32, i32
      %7 = spirv.ShiftRightLogical %arg0, %arg0 : i32, i32
      %8 = spirv.ShiftRightArithmetic %arg0, %arg0 : i32, i32
      %9 = spirv.BitFieldSExtract %arg3, %arg0, %arg0 : vector<4xi32>, i32, i32
      %10 = spirv.BitFieldUExtract %arg3, %arg0, %arg0 : vector<4xi32>, i32, i32
      %11 = spirv.BitFieldInsert %arg3, %arg3, %arg0, %arg0 : vector<4xi32>, i32, i32
      spirv.Return
    }
    spirv.func @logic(%arg0: i32, %arg1: f32, %arg2: i1, %arg3: vector<4xi32>, %arg4: vector<4xf32>, %arg5: vector<4xi1>) "None" {
      %0 = spirv.IEqual %arg0, %arg0 : i32
      %1 = spirv.INotEqual %arg0, %arg0 : i32
      %2 = spirv.SLessThan %arg0, %arg0 : i32
      %3 = spirv.SLessThanEqual %arg0, %arg0 : i32
      %4 = spirv.SGreaterThan %arg0, %arg0 : i32
      %5 = spirv.SGreaterThanEqual %arg0, %arg0 : i32
      %6 = spirv.ULessThan %arg0, %arg0 : i32
      %7 = spirv.ULessThanEqual %arg0, %arg0 : i32
      %8 = spirv.UGreaterThan %arg0, %arg0 : i32
      %9 = spirv.UGreaterThanEqual %arg0, %arg0 : i32
      %10 = spirv.Ordered %arg1, %arg1 : f32
      %11 = spirv.Unordered %arg1, %arg1 : f32
      %12 = spirv.FOrdEqual %arg1, %arg1 : f32
      %13 = spirv.FOrdNotEqual %arg1, %arg1 : f32
      %14 = spirv.FOrdLessThan %arg1, %arg1 : f32
      %15 = spirv.FOrdLessThanEqual %arg1, %arg1 : f32
      %16 = spirv.FOrdGreaterThan %arg1, %arg1 : f32
      %17 = spirv.FOrdGreaterThanEqual %arg1, %arg1 : f32
      %18 = spirv.FUnordEqual %arg1, %arg1 : f32
      %19 = spirv.FUnordNotEqual %arg1, %arg1 : f32
      %20 = spirv.FUnordLessThan %arg1, %arg1 : f32
      %21 = spirv.FUnordLessThanEqual %arg1, %arg1 : f32
      %22 = spirv.FUnordGreaterThan %arg1, %arg1 : f32
      %23 = spirv.FUnordGreaterThanEqual %arg1, %arg1 : f32
      %24 = spirv.IsNan %arg4 : vector<4xf32>
      %25 = spirv.IsInf %arg4 : vector<4xf32>
      %26 = spirv.IsFinite %arg4 : vector<4xf32>
      %27 = spirv.LogicalAnd %arg2, %arg2 : i1
      %28 = spirv.LogicalOr %arg2, %arg2 : i1
      %29 = spirv.LogicalEqual %arg2, %arg2 : i1
      %30 = spirv.LogicalNotEqual %arg2, %arg2 : i1
      %31 = spirv.LogicalNot %arg2 : i1
      %32 = spirv.Select %arg5, %arg4, %arg4 : vector<4xi1>, vector<4xf32>
      spirv.KHR.AssumeTrue %arg2
      spirv.Return
    }
    spirv.func @dot_products(%arg0: i32, %arg1: vector<4xi8>) "None" {
      %0 = spirv.SDot %arg1, %arg1 : vector<4xi8> -> i32
      %1 = spirv.UDot %arg1, %arg1 : vector<4xi8> -> i32
      %2 = spirv.SUDot %arg1, %arg1 : vector<4xi8> -> i32
      %3 = spirv.SDotAccSat %arg0, %arg0, %arg0, <PackedVectorFormat4x8Bit> : i32 -> i32
      %4 = spirv.UDotAccSat %arg0, %arg0, %arg0, <PackedVectorFormat4x8Bit> : i32 -> i32
      %5 = spirv.SUDotAccSat %arg0, %arg0, %arg0, <PackedVectorFormat4x8Bit> : i32 -> i32
      spirv.Return
    }
  }
}
