// Rows are padded alike on the host and on the device.
func.func @rows_of_3() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %whole = arith.constant dense<[[10, 11, 12], [20, 21, 22]]> : vector<2x3xi32>
  %in = memref.alloc() : memref<vector<2x3xi32>>
  %out = memref.alloc() : memref<2xvector<2x3xi32>>
  memref.store %whole, %in[] : memref<vector<2x3xi32>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%i, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %own = memref.alloca() : memref<vector<2x3xi32>>
    %from = vector.type_cast %in : memref<vector<2x3xi32>> to memref<2xvector<3xi32>>
    %to = vector.type_cast %own : memref<vector<2x3xi32>> to memref<2xvector<3xi32>>
    scf.for %row = %c0 to %c2 step %c1 {
      %other = arith.xori %row, %i : index
      %lanes = memref.load %from[%row] : memref<2xvector<3xi32>>
      memref.store %lanes, %to[%other] : memref<2xvector<3xi32>>
    }
    %swapped = memref.load %own[] : memref<vector<2x3xi32>>
    memref.store %swapped, %out[%i] : memref<2xvector<2x3xi32>>
    gpu.terminator
  }
  %second = memref.load %out[%c1] : memref<2xvector<2x3xi32>>
  vector.print %second : vector<2x3xi32>
  return
}

func.func @rows_of_5() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %whole = arith.constant dense<[[10, 11, 12, 13, 14], [20, 21, 22, 23, 24]]> : vector<2x5xi32>
  %in = memref.alloc() : memref<vector<2x5xi32>>
  %out = memref.alloc() : memref<2xvector<2x5xi32>>
  memref.store %whole, %in[] : memref<vector<2x5xi32>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%i, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %own = memref.alloca() : memref<vector<2x5xi32>>
    %from = vector.type_cast %in : memref<vector<2x5xi32>> to memref<2xvector<5xi32>>
    %to = vector.type_cast %own : memref<vector<2x5xi32>> to memref<2xvector<5xi32>>
    scf.for %row = %c0 to %c2 step %c1 {
      %other = arith.xori %row, %i : index
      %lanes = memref.load %from[%row] : memref<2xvector<5xi32>>
      memref.store %lanes, %to[%other] : memref<2xvector<5xi32>>
    }
    %swapped = memref.load %own[] : memref<vector<2x5xi32>>
    memref.store %swapped, %out[%i] : memref<2xvector<2x5xi32>>
    gpu.terminator
  }
  %second = memref.load %out[%c1] : memref<2xvector<2x5xi32>>
  vector.print %second : vector<2x5xi32>
  return
}

func.func @wide_arguments() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %row = arith.constant dense<[1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]> : vector<8xf32>
  %rows = arith.constant dense<[[1, 2, 3], [4, 5, -6]]> : vector<2x3xindex>
  %flags = arith.constant dense<[true, false, false, true, true]> : vector<5xi1>
  %wide = arith.addf %row, %row : vector<8xf32>
  %deep = arith.addi %rows, %rows : vector<2x3xindex>
  %bits = arith.andi %flags, %flags : vector<5xi1>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%i, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    vector.print %wide : vector<8xf32>
    vector.print %deep : vector<2x3xindex>
    vector.print %bits : vector<5xi1>
    gpu.terminator
  }
  return
}

func.func @prints() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%i, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %half = arith.constant dense<[0.1, -2.0]> : vector<2xf16>
    %byte = arith.constant dense<-3> : vector<i8>
    vector.print str "thread "
    vector.print %i : index punctuation <comma>
    vector.print %half : vector<2xf16> punctuation <comma>
    vector.print %byte : vector<i8>
    gpu.terminator
  }
  return
}
