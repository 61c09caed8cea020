// gpu.module(flatten), canonicalize
gpu.module @kernels {
  gpu.func @main(%m: memref<4x4xf32>, %n: index, %x: f32) kernel {
    %diagonal = "toy.diagonal"(%m) : (memref<4x4xf32>) -> memref<4xf32, strided<[5]>>
    %same = "toy.repeat"(%n, %diagonal) ({
    ^bb0(%carried: memref<4xf32, strided<[5]>>):
      memref.store %x, %carried[%n] : memref<4xf32, strided<[5]>>
      "toy.next"(%carried) : (memref<4xf32, strided<[5]>>) -> ()
    }) : (index, memref<4xf32, strided<[5]>>) -> memref<4xf32, strided<[5]>>
    gpu.return
  }
}
