// outline
memref.global "private" @table : memref<4xi32> = dense<7>
func.func @host(%other: memref<4xi32>) {
  %one = arith.constant 1 : index
  %table = memref.get_global @table : memref<4xi32>
  memref.copy %other, %table : memref<4xi32> to memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
      threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %copy = memref.get_global @table : memref<4xi32>
    gpu.terminator
  }
  return
}
