gpu.module @kernels {
  gpu.func @main(%a: memref<?x?xf16, strided<[?, 1], offset: ?>>, %b: memref<4xvector<2xi64>>, %flag: i1, %z: complex<f32>, %n: index, %k: i32) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = memref.load %a[%n, %n] : memref<?x?xf16, strided<[?, 1], offset: ?>>
    %y = arith.addf %x, %x : f16
    memref.store %y, %a[%n, %n] : memref<?x?xf16, strided<[?, 1], offset: ?>>
    gpu.return
  }
}
