// outline
// Constants and symbols are copied, and other values become arguments.
func.func private @next(%i: index) -> index {
  return %i : index
}
func.func @host(%out: memref<?xindex>, %n: index) {
  %one = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %one, %gz = %one)
      threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %i = func.call @next(%bx) : (index) -> index
    memref.store %one, %out[%i] : memref<?xindex>
    gpu.terminator
  }
  return
}
