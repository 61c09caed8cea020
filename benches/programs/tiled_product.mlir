// 256 by 256 threads, each with 16 rounds of two barriers around 16 products.
!matrix = memref<256x256xf32>
!tile = memref<16x16xf32, #gpu.address_space<workgroup>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c256 = arith.constant 256 : index
  %zero = arith.constant 0.0 : f32
  %value = arith.constant 1.5 : f32
  %a = gpu.alloc () : !matrix
  %b = gpu.alloc () : !matrix
  %c = gpu.alloc () : !matrix
  gpu.memset %a, %value : !matrix, f32
  gpu.memset %b, %value : !matrix, f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c16, %gy = %c16, %gz = %c1)
             threads(%x, %y, %z) in (%sx = %c16, %sy = %c16, %sz = %c1)
             workgroup(%left : !tile, %right : !tile) {
    %row = gpu.global_id y
    %column = gpu.global_id x
    %total = scf.for %start = %c0 to %c256 step %c16 iter_args(%outer = %zero) -> f32 {
      %across = arith.addi %start, %x : index
      %down = arith.addi %start, %y : index
      %u = memref.load %a[%row, %across] : !matrix
      %v = memref.load %b[%down, %column] : !matrix
      memref.store %u, %left[%y, %x] : !tile
      memref.store %v, %right[%y, %x] : !tile
      gpu.barrier
      %sum = scf.for %k = %c0 to %c16 step %c1 iter_args(%inner = %outer) -> f32 {
        %p = memref.load %left[%y, %k] : !tile
        %q = memref.load %right[%k, %x] : !tile
        %product = arith.mulf %p, %q : f32
        %next = arith.addf %inner, %product : f32
        scf.yield %next : f32
      }
      gpu.barrier
      scf.yield %sum : f32
    }
    memref.store %total, %c[%row, %column] : !matrix
    gpu.terminator
  }
  return
}
