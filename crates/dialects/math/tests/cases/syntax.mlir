module {
  func.func @math(%arg0: i32, %arg1: i32, %arg2: f32, %arg3: f32, %arg4: vector<4xf32>, %arg5: vector<4xi32>) {
    %0 = math.absf %arg2 : f32
    %1 = math.ceil %arg2 : f32
    %2 = math.floor %arg2 : f32
    %3 = math.trunc %arg2 : f32
    %4 = math.round %arg2 : f32
    %5 = math.roundeven %arg2 : f32
    %6 = math.sqrt %arg2 : f32
    %7 = math.rsqrt %arg2 : f32
    %8 = math.cbrt %arg2 : f32
    %9 = math.exp %arg2 : f32
    %10 = math.exp2 %arg2 : f32
    %11 = math.expm1 %arg2 : f32
    %12 = math.log %arg2 : f32
    %13 = math.log2 %arg2 : f32
    %14 = math.log10 %arg2 : f32
    %15 = math.log1p %arg2 : f32
    %16 = math.sin %arg2 : f32
    %17 = math.cos %arg2 : f32
    %18 = math.tan %arg2 : f32
    %19 = math.asin %arg2 : f32
    %20 = math.acos %arg2 : f32
    %21 = math.atan %arg2 : f32
    %22 = math.sinh %arg2 : f32
    %23 = math.cosh %arg2 : f32
    %24 = math.tanh %arg2 : f32
    %25 = math.asinh %arg2 : f32
    %26 = math.acosh %arg2 : f32
    %27 = math.atanh %arg2 : f32
    %28 = math.erf %arg2 : f32
    %29 = math.erfc %arg2 : f32
    %sin, %cos = math.sincos %arg2 : f32
    %30 = math.isfinite %arg2 : f32
    %31 = math.isinf %arg2 : f32
    %32 = math.isnan %arg2 : f32
    %33 = math.isnormal %arg2 : f32
    %34 = math.atan2 %arg2, %arg3 : f32
    %35 = math.copysign %arg2, %arg3 : f32
    %36 = math.powf %arg2, %arg3 : f32
    %37 = math.absi %arg0 : i32
    %38 = math.ctlz %arg0 : i32
    %39 = math.cttz %arg0 : i32
    %40 = math.ctpop %arg0 : i32
    %41 = math.fma %arg2, %arg3, %arg2 fastmath<afn> : f32
    %42 = math.clampf %arg2 to [%arg3, %arg3] : f32
    %43 = math.fpowi %arg4, %arg5 : vector<4xf32>, vector<4xi32>
    %44 = math.ipowi %arg0, %arg1 : i32
    return
  }
}
