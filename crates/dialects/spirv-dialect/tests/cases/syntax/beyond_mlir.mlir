module {
  spirv.module Logical GLSL450 {
    spirv.func @core(%arg0: i32, %arg1: f32, %arg2: i1, %arg3: vector<4xi32>, %arg4: vector<4xf32>, %arg5: vector<4xi1>, %arg6: !spirv.ptr<!spirv.struct<(i32 [0, NonWritable], !spirv.rtarray<f32, stride=4> [4]), Block>, StorageBuffer>, %arg7: !spirv.ptr<f32, Workgroup>, %arg8: !spirv.struct<(f32 [0])>, %arg9: vector<3xf32>) "None" {
      %0 = spirv.ArrayLength %arg6[1] : !spirv.ptr<!spirv.struct<(i32 [0, NonWritable], !spirv.rtarray<f32, stride=4> [4]), Block>, StorageBuffer>
      %1 = spirv.AtomicLoad <Device> <Acquire> %arg7 : !spirv.ptr<f32, Workgroup>
      spirv.AtomicStore <Device> <None> %arg7, %arg1 : !spirv.ptr<f32, Workgroup>
      %2 = spirv.EXT.AtomicFMin <Device> <None> %arg7, %arg1 : !spirv.ptr<f32, Workgroup>
      %3 = spirv.EXT.AtomicFMax <Device> <None> %arg7, %arg1 : !spirv.ptr<f32, Workgroup>
      %4 = spirv.Any %arg5 : vector<4xi1>
      %5 = spirv.All %arg5 : vector<4xi1>
      %6 = spirv.CopyLogical %arg8 : !spirv.struct<(f32 [0])> to !spirv.struct<(f32)>
      %7 = spirv.QuantizeToF16 %arg1 : f32
      %8 = spirv.OuterProduct %arg9, %arg9 : vector<3xf32>, vector<3xf32> -> !spirv.matrix<3 x vector<3xf32>>
      %9 = spirv.GroupNonUniformBroadcastFirst <Subgroup> %arg1 : f32
      %10 = spirv.GroupNonUniformInverseBallot <Subgroup> %arg3 : vector<4xi32>, i1
      %11 = spirv.GroupNonUniformBallotBitExtract <Subgroup> %arg3, %arg0 : vector<4xi32>, i32
      %12 = spirv.GroupNonUniformQuadBroadcast <Subgroup> %arg1, %arg0 : f32, i32
      spirv.DebugPrintf "here"
      spirv.DebugPrintf "%d %f", %arg0, %arg1 : i32, f32
      %cst = spirv.Constant [1 : i32, 2.000000e+00 : f32] : !spirv.struct<(i32, f32)>
      spirv.Return
    }
    spirv.func @glsl(%arg0: i32, %arg1: f32, %arg2: f64, %arg3: vector<2xf32>, %arg4: vector<4xf32>, %arg5: vector<2xi32>, %arg6: !spirv.matrix<3 x vector<3xf32>>, %arg7: !spirv.ptr<f32, Input>, %arg8: !spirv.ptr<f32, Function>, %arg9: !spirv.ptr<i32, Function>) "None" {
      %0 = spirv.GL.Trunc %arg1 : f32
      %1 = spirv.GL.Radians %arg1 : f32
      %2 = spirv.GL.Degrees %arg1 : f32
      %3 = spirv.GL.Atan2 %arg1, %arg1 : f32
      %4 = spirv.GL.NMin %arg1, %arg1 : f32
      %5 = spirv.GL.NMax %arg1, %arg1 : f32
      %6 = spirv.GL.Step %arg1, %arg1 : f32
      %7 = spirv.GL.NClamp %arg1, %arg1, %arg1 : f32
      %8 = spirv.GL.SmoothStep %arg1, %arg1, %arg1 : f32
      %9 = spirv.GL.FaceForward %arg1, %arg1, %arg1 : f32
      %10 = spirv.GL.Refract %arg3 : vector<2xf32>, %arg3 : vector<2xf32>, %arg1 : f32 -> vector<2xf32>
      %11 = spirv.GL.ModfStruct %arg1 : f32 -> !spirv.struct<(f32, f32)>
      %12 = spirv.GL.Modf %arg1, %arg8 : f32, !spirv.ptr<f32, Function>
      %13 = spirv.GL.Frexp %arg1, %arg9 : f32, !spirv.ptr<i32, Function>
      %14 = spirv.GL.Determinant %arg6 : !spirv.matrix<3 x vector<3xf32>> -> f32
      %15 = spirv.GL.MatrixInverse %arg6 : !spirv.matrix<3 x vector<3xf32>>
      %16 = spirv.GL.PackSnorm2x16 %arg3 : vector<2xf32> -> i32
      %17 = spirv.GL.PackUnorm2x16 %arg3 : vector<2xf32> -> i32
      %18 = spirv.GL.PackUnorm4x8 %arg4 : vector<4xf32> -> i32
      %19 = spirv.GL.UnpackSnorm2x16 %arg0 : i32 -> vector<2xf32>
      %20 = spirv.GL.UnpackUnorm2x16 %arg0 : i32 -> vector<2xf32>
      %21 = spirv.GL.UnpackUnorm4x8 %arg0 : i32 -> vector<4xf32>
      %22 = spirv.GL.PackDouble2x32 %arg5 : vector<2xi32> -> f64
      %23 = spirv.GL.UnpackDouble2x32 %arg2 : f64 -> vector<2xi32>
      %24 = spirv.GL.InterpolateAtCentroid %arg7 : !spirv.ptr<f32, Input>
      %25 = spirv.GL.InterpolateAtSample %arg7, %arg0 : !spirv.ptr<f32, Input>
      %26 = spirv.GL.InterpolateAtOffset %arg7, %arg3 : !spirv.ptr<f32, Input>, vector<2xf32>
      spirv.Return
    }
  }
}
