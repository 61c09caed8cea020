// One element for each thread, so that starting the threads counts.
!row = memref<4194304xf32>
func.func @main() {
  %c1 = arith.constant 1 : index
  %threads = arith.constant 256 : index
  %blocks = arith.constant 16384 : index
  %a = arith.constant 1.5 : f32
  %x = gpu.alloc () : !row
  %y = gpu.alloc () : !row
  gpu.memset %x, %a : !row, f32
  gpu.memset %y, %a : !row, f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %i = gpu.global_id x
    %u = memref.load %x[%i] : !row
    %v = memref.load %y[%i] : !row
    %scaled = arith.mulf %a, %u : f32
    %sum = arith.addf %scaled, %v : f32
    memref.store %sum, %y[%i] : !row
    gpu.terminator
  }
  return
}
