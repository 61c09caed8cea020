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
}
