// gpu.module(flatten), canonicalize
gpu.module @kernels {
  gpu.func @main(%first: memref<f32>, %n: index) kernel {
    %last = "toy.repeat"(%n, %first) ({
    ^bb0(%carried: memref<f32>):
      %fresh = memref.alloca() : memref<f32>
      "toy.next"(%fresh) : (memref<f32>) -> ()
    }) : (index, memref<f32>) -> memref<f32>
    gpu.return
  }
}
