// gpu.module(flatten), canonicalize
gpu.module @kernels {
  gpu.func @main(%n: index) kernel {
    %four = arith.constant 4 : index
    %size = arith.subi %n, %four : index
    %scratch = memref.alloca(%size) : memref<?xf32>
    gpu.return
  }
}
