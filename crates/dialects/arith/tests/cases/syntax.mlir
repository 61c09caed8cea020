module {
  func.func @integers(%arg0: i32, %arg1: i32, %arg2: i1, %arg3: index, %arg4: index, %arg5: vector<4xf32>, %arg6: vector<4xi32>, %arg7: vector<4xi1>) {
    %c-3_i8 = arith.constant -3 : i8
    %c7 = arith.constant 7 : index
    %true = arith.constant true
    %cst = arith.constant dense<[1.500000e+00, 2.500000e+00]> : vector<2xf32>
    %0 = arith.addi %arg0, %arg1 overflow<nsw, nuw> : i32
    %1 = arith.divsi %arg3, %arg4 exact : index
    %2 = arith.subi %arg0, %arg1 : i32
    %3 = arith.muli %arg0, %arg1 : i32
    %4 = arith.shli %arg0, %arg1 : i32
    %5 = arith.divui %arg0, %arg1 : i32
    %6 = arith.shrui %arg0, %arg1 : i32
    %7 = arith.shrsi %arg0, %arg1 : i32
    %8 = arith.ceildivui %arg0, %arg1 : i32
    %9 = arith.ceildivsi %arg0, %arg1 : i32
    %10 = arith.floordivsi %arg0, %arg1 : i32
    %11 = arith.remui %arg0, %arg1 : i32
    %12 = arith.remsi %arg0, %arg1 : i32
    %13 = arith.andi %arg0, %arg1 : i32
    %14 = arith.ori %arg0, %arg1 : i32
    %15 = arith.xori %arg0, %arg1 : i32
    %16 = arith.maxsi %arg0, %arg1 : i32
    %17 = arith.maxui %arg0, %arg1 : i32
    %18 = arith.minsi %arg0, %arg1 : i32
    %19 = arith.minui %arg0, %arg1 : i32
    %low, %high = arith.mulsi_extended %arg0, %arg1 : i32
    %low_0, %high_1 = arith.mului_extended %arg0, %arg1 : i32
    %sum, %overflow = arith.addui_extended %arg6, %arg6 : vector<4xi32>, vector<4xi1>
    %20 = arith.cmpi ult, %arg6, %arg6 : vector<4xi32>
    %21 = arith.select %arg2, %arg5, %arg5 : vector<4xf32>
    %22 = arith.select %arg7, %arg5, %arg5 : vector<4xi1>, vector<4xf32>
    return
  }
  func.func @floats(%arg0: f32, %arg1: f32, %arg2: vector<4xf32>) {
    %0 = arith.negf %arg0 fastmath<fast> : f32
    %1 = arith.addf %arg2, %arg2 fastmath<nnan,nsz> : vector<4xf32>
    %2 = arith.cmpf uno, %arg0, %arg1 : f32
    %3 = arith.subf %arg0, %arg1 : f32
    %4 = arith.mulf %arg0, %arg1 : f32
    %5 = arith.divf %arg0, %arg1 : f32
    %6 = arith.remf %arg0, %arg1 : f32
    %7 = arith.maximumf %arg0, %arg1 : f32
    %8 = arith.minimumf %arg0, %arg1 : f32
    %9 = arith.maxnumf %arg0, %arg1 : f32
    %10 = arith.minnumf %arg0, %arg1 : f32
    return
  }
  func.func @casts(%arg0: i32, %arg1: i8, %arg2: index, %arg3: f32, %arg4: f32, %arg5: f16, %arg6: memref<4xi32>) {
    %0 = arith.extui %arg1 : i8 to i32
    %1 = arith.extsi %arg1 : i8 to i32
    %2 = arith.uitofp %arg0 : i32 to f32
    %3 = arith.sitofp %arg0 : i32 to f32
    %4 = arith.bitcast %arg0 : i32 to f32
    %5 = arith.fptoui %arg3 : f32 to i8
    %6 = arith.fptosi %arg3 : f32 to i8
    %7 = arith.index_cast %arg6 : memref<4xi32> to memref<4xindex>
    %8 = arith.index_castui %arg2 : index to i8
    %9 = arith.trunci %arg0 overflow<nuw> : i32 to i8
    %10 = arith.extf %arg3 fastmath<contract> : f32 to f64
    %11 = arith.truncf %arg3 toward_zero : f32 to f16
    %12 = arith.truncf %arg3 fastmath<fast> : f32 to f16
    %13 = arith.scaling_extf %arg5, %arg3 : f16, f32 to f32
    %14 = arith.scaling_truncf %arg3, %arg4 upward : f32, f32 to f16
    return
  }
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
  func.func @index(%arg0: i32, %arg1: index, %arg2: index) {
    %0 = index.add %arg1, %arg2
    %1 = index.sub %arg1, %arg2
    %2 = index.mul %arg1, %arg2
    %3 = index.divs %arg1, %arg2
    %4 = index.divu %arg1, %arg2
    %5 = index.ceildivs %arg1, %arg2
    %6 = index.ceildivu %arg1, %arg2
    %7 = index.floordivs %arg1, %arg2
    %8 = index.rems %arg1, %arg2
    %9 = index.remu %arg1, %arg2
    %10 = index.maxs %arg1, %arg2
    %11 = index.maxu %arg1, %arg2
    %12 = index.mins %arg1, %arg2
    %13 = index.minu %arg1, %arg2
    %14 = index.shl %arg1, %arg2
    %15 = index.shrs %arg1, %arg2
    %16 = index.shru %arg1, %arg2
    %17 = index.and %arg1, %arg2
    %18 = index.or %arg1, %arg2
    %19 = index.xor %arg1, %arg2
    %20 = index.casts %arg1 : index to si16
    %21 = index.castu %arg0 : i32 to index
    %22 = index.cmp sge(%arg1, %arg2)
    %23 = index.sizeof
    %idx-3 = index.constant -3
    %false = index.bool.constant false
    return
  }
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
  func.func @undefined() {
    %0 = ub.poison : vector<4xf32>
    ub.unreachable
  }
}
