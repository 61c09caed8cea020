// sum = a + b, for arrays of any length. Dispatch a workgroup for each 64 elements.
gpu.module @kernels {
  gpu.func @main(%a: memref<?xf32>, %b: memref<?xf32>, %sum: memref<?xf32>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %i = gpu.global_id x
    %n = memref.dim %sum, %c0 : memref<?xf32>
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      %x = memref.load %a[%i] : memref<?xf32>
      %y = memref.load %b[%i] : memref<?xf32>
      %z = arith.addf %x, %y : f32
      memref.store %z, %sum[%i] : memref<?xf32>
    }
    gpu.return
  }
}
