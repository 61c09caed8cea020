module {
  spirv.module Physical32 OpenCL {
    spirv.func @casts(%arg0: i32, %arg1: f32, %arg2: i16, %arg3: !spirv.ptr<f32, Workgroup>, %arg4: !spirv.ptr<f32, Generic>) "None" {
      %0 = spirv.ConvertFToS %arg1 : f32 to i32
      %1 = spirv.ConvertFToU %arg1 : f32 to i32
      %2 = spirv.Bitcast %arg1 : f32 to i32
      %3 = spirv.ConvertSToF %arg0 : i32 to f32
      %4 = spirv.ConvertUToF %arg0 : i32 to f32
      %5 = spirv.SConvert %arg0 : i32 to i64
      %6 = spirv.UConvert %arg0 : i32 to i64
      %7 = spirv.FConvert %arg1 : f32 to bf16
      %8 = spirv.ConvertPtrToU %arg3 : !spirv.ptr<f32, Workgroup> to i32
      %9 = spirv.ConvertUToPtr %arg0 : i32 to !spirv.ptr<f32, Workgroup>
      %10 = spirv.PtrCastToGeneric %arg3 : !spirv.ptr<f32, Workgroup> to !spirv.ptr<f32, Generic>
      %11 = spirv.INTEL.ConvertFToBF16 %arg1 : f32 to i16
      %12 = spirv.INTEL.ConvertBF16ToF %arg2 : i16 to f32
      %13 = spirv.INTEL.RoundFToTF32 %arg1 : f32 to f32
      %14 = spirv.GenericCastToPtr %arg4 : !spirv.ptr<f32, Generic> to !spirv.ptr<f32, Workgroup>
      %15 = spirv.GenericCastToPtrExplicit %arg4 : !spirv.ptr<f32, Generic> to !spirv.ptr<f32, Workgroup>
      spirv.Return
    }
  }
}
