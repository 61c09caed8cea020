// Launches a tiny kernel `count` times, each on the result of the last, and reads that back.
func.func @main(%count: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %counters = gpu.alloc () : memref<64xi32>
  gpu.memset %counters, %zero : memref<64xi32>, i32
  scf.for %trip = %c0 to %count step %c1 {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
        threads(%i, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) function(@main) {
      %old = memref.load %counters[%i] : memref<64xi32>
      %new = arith.addi %old, %one : i32
      memref.store %new, %counters[%i] : memref<64xi32>
      gpu.terminator
    }
  }
  %first = memref.load %counters[%c0] : memref<64xi32>
  gpu.dealloc %counters : memref<64xi32>
  return %first : i32
}
