module {
  func.func @complex(%arg0: i32, %arg1: f32, %arg2: f32, %arg3: complex<f32>) {
    %0 = complex.add %arg3, %arg3 : complex<f32>
    %1 = complex.sub %arg3, %arg3 : complex<f32>
    %2 = complex.mul %arg3, %arg3 : complex<f32>
    %3 = complex.div %arg3, %arg3 : complex<f32>
    %4 = complex.pow %arg3, %arg3 : complex<f32>
    %5 = complex.atan2 %arg3, %arg3 : complex<f32>
    %6 = complex.eq %arg3, %arg3 : complex<f32>
    %7 = complex.neq %arg3, %arg3 : complex<f32>
    %8 = complex.neg %arg3 : complex<f32>
    %9 = complex.conj %arg3 : complex<f32>
    %10 = complex.sign %arg3 : complex<f32>
    %11 = complex.sqrt %arg3 : complex<f32>
    %12 = complex.rsqrt %arg3 : complex<f32>
    %13 = complex.exp %arg3 : complex<f32>
    %14 = complex.expm1 %arg3 : complex<f32>
    %15 = complex.log %arg3 : complex<f32>
    %16 = complex.log1p %arg3 : complex<f32>
    %17 = complex.sin %arg3 : complex<f32>
    %18 = complex.cos %arg3 : complex<f32>
    %19 = complex.tan %arg3 : complex<f32>
    %20 = complex.tanh %arg3 : complex<f32>
    %21 = complex.re %arg3 : complex<f32>
    %22 = complex.im %arg3 : complex<f32>
    %23 = complex.abs %arg3 : complex<f32>
    %24 = complex.angle %arg3 : complex<f32>
    %cst = complex.constant [1.500000e+00 : f32, -2.000000e+00 : f32] : complex<f32>
    %25 = complex.create %arg1, %arg2 : complex<f32>
    %26 = complex.powi %arg3, %arg0 : complex<f32>, i32
    %27 = complex.bitcast %arg3 : complex<f32> to i64
    return
  }
}
