module {
  spirv.module Logical GLSL450 {
    spirv.func @glsl(%arg0: i32, %arg1: f32, %arg2: i1, %arg3: vector<4xi32>, %arg4: vector<4xf32>, %arg5: vector<4xi1>, %arg6: vector<2xf32>) "None" {
      %0 = spirv.GL.FAbs %arg1 : f32
      %1 = spirv.GL.FSign %arg1 : f32
      %2 = spirv.GL.Floor %arg1 : f32
      %3 = spirv.GL.Ceil %arg1 : f32
      %4 = spirv.GL.Round %arg1 : f32
      %5 = spirv.GL.RoundEven %arg1 : f32
      %6 = spirv.GL.Fract %arg1 : f32
      %7 = spirv.GL.Sqrt %arg1 : f32
      %8 = spirv.GL.InverseSqrt %arg1 : f32
      %9 = spirv.GL.Normalize %arg1 : f32
      %10 = spirv.GL.Sin %arg1 : f32
      %11 = spirv.GL.Cos %arg1 : f32
      %12 = spirv.GL.Tan %arg1 : f32
      %13 = spirv.GL.Asin %arg1 : f32
      %14 = spirv.GL.Acos %arg1 : f32
      %15 = spirv.GL.Atan %arg1 : f32
      %16 = spirv.GL.Sinh %arg1 : f32
      %17 = spirv.GL.Cosh %arg1 : f32
      %18 = spirv.GL.Tanh %arg1 : f32
      %19 = spirv.GL.Asinh %arg1 : f32
      %20 = spirv.GL.Acosh %arg1 : f32
      %21 = spirv.GL.Atanh %arg1 : f32
      %22 = spirv.GL.Exp %arg1 : f32
      %23 = spirv.GL.Exp2 %arg1 : f32
      %24 = spirv.GL.Log %arg1 : f32
      %25 = spirv.GL.Log2 %arg1 : f32
      %26 = spirv.GL.Pow %arg1, %arg1 : f32
      %27 = spirv.GL.FMin %arg1, %arg1 : f32
      %28 = spirv.GL.FMax %arg1, %arg1 : f32
      %29 = spirv.GL.Cross %arg1, %arg1 : f32
      %30 = spirv.GL.Reflect %arg1, %arg1 : f32
      %31 = spirv.GL.Fma %arg1, %arg1, %arg1 : f32
      %32 = spirv.GL.FClamp %arg1, %arg1, %arg1 : f32
      %33 = spirv.GL.SAbs %arg0 : i32
      %34 = spirv.GL.SSign %arg0 : i32
      %35 = spirv.GL.FindILsb %arg0 : i32
      %36 = spirv.GL.FindSMsb %arg0 : i32
      %37 = spirv.GL.FindUMsb %arg0 : i32
      %38 = spirv.GL.SMin %arg0, %arg0 : i32
      %39 = spirv.GL.SMax %arg0, %arg0 : i32
      %40 = spirv.GL.UMin %arg0, %arg0 : i32
      %41 = spirv.GL.UMax %arg0, %arg0 : i32
      %42 = spirv.GL.SClamp %arg0, %arg0, %arg0 : i32
      %43 = spirv.GL.UClamp %arg0, %arg0, %arg0 : i32
      %44 = spirv.GL.FMix %arg1 : f32, %arg1 : f32, %arg1 : f32 -> f32
      %45 = spirv.GL.Ldexp %arg1 : f32, %arg0 : i32 -> f32
      %46 = spirv.GL.FrexpStruct %arg1 : f32 -> !spirv.struct<(f32, i32)>
      %47 = spirv.GL.Length %arg4 : vector<4xf32> -> f32
      %48 = spirv.GL.Distance %arg4, %arg4 : vector<4xf32>, vector<4xf32> -> f32
      %49 = spirv.GL.PackHalf2x16 %arg6 : vector<2xf32> -> i32
      %50 = spirv.GL.PackSnorm4x8 %arg4 : vector<4xf32> -> i32
      %51 = spirv.GL.UnpackHalf2x16 %arg0 : i32 -> vector<2xf32>
      %52 = spirv.GL.UnpackSnorm4x8 %arg0 : i32 -> vector<4xf32>
      spirv.Return
    }
    spirv.func @opencl(%arg0: i32, %arg1: f32, %arg2: !spirv.ptr<i8, UniformConstant>) "None" {
      %0 = spirv.CL.fabs %arg1 : f32
      %1 = spirv.CL.floor %arg1 : f32
      %2 = spirv.CL.ceil %arg1 : f32
      %3 = spirv.CL.round %arg1 : f32
      %4 = spirv.CL.rint %arg1 : f32
      %5 = spirv.CL.sqrt %arg1 : f32
      %6 = spirv.CL.rsqrt %arg1 : f32
      %7 = spirv.CL.sin %arg1 : f32
      %8 = spirv.CL.cos %arg1 : f32
      %9 = spirv.CL.tan %arg1 : f32
      %10 = spirv.CL.asin %arg1 : f32
      %11 = spirv.CL.acos %arg1 : f32
      %12 = spirv.CL.atan %arg1 : f32
      %13 = spirv.CL.sinh %arg1 : f32
      %14 = spirv.CL.cosh %arg1 : f32
      %15 = spirv.CL.tanh %arg1 : f32
      %16 = spirv.CL.asinh %arg1 : f32
      %17 = spirv.CL.acosh %arg1 : f32
      %18 = spirv.CL.atanh %arg1 : f32
      %19 = spirv.CL.exp %arg1 : f32
      %20 = spirv.CL.log %arg1 : f32
      %21 = spirv.CL.erf %arg1 : f32
      %22 = spirv.CL.fmin %arg1, %arg1 : f32
      %23 = spirv.CL.fmax %arg1, %arg1 : f32
      %24 = spirv.CL.pow %arg1, %arg1 : f32
      %25 = spirv.CL.atan2 %arg1, %arg1 : f32
      %26 = spirv.CL.fma %arg1, %arg1, %arg1 : f32
      %27 = spirv.CL.mix %arg1, %arg1, %arg1 : f32
      %28 = spirv.CL.s_min %arg0, %arg0 : i32
      %29 = spirv.CL.s_max %arg0, %arg0 : i32
      %30 = spirv.CL.u_min %arg0, %arg0 : i32
      %31 = spirv.CL.u_max %arg0, %arg0 : i32
      %32 = spirv.CL.s_abs %arg0 : i32
      %33 = spirv.CL.printf %arg2 : !spirv.ptr<i8, UniformConstant> -> i32
      %34 = spirv.CL.printf %arg2 %arg0, %arg1 : !spirv.ptr<i8, UniformConstant>, i32, f32 -> i32
      spirv.Return
    }
  }
}
