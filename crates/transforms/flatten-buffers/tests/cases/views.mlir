// gpu.module(flatten), canonicalize
gpu.module @kernels {
  gpu.func @main(%m: memref<4x6xf32>, %i: index, %x: f32) kernel {
    %turned = memref.transpose %m (i, j) -> (j, i)
      : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
    %column = memref.subview %turned[2, 0] [1, 4] [1, 1]
      : memref<6x4xf32, strided<[1, 6]>> to memref<4xf32, strided<[6], offset: 2>>
    memref.store %x, %column[%i] : memref<4xf32, strided<[6], offset: 2>>
    gpu.return
  }
}
