// gpu.module(flatten), canonicalize
gpu.module @kernels {
  gpu.func @main(%a: memref<8xf32>, %b: memref<8xf32>, %n: index, %x: f32) kernel {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    scf.for %i = %zero to %n step %one iter_args(%front = %a, %back = %b)
        -> (memref<8xf32>, memref<8xf32>) {
      memref.store %x, %front[%i] : memref<8xf32>
      scf.yield %back, %front : memref<8xf32>, memref<8xf32>
    }
    gpu.return
  }
}
