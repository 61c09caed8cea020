// gpu.module(flatten), canonicalize
gpu.module @kernels {
  gpu.func @main(%n: index, %x: f32, %out: memref<f32>) kernel {
    %four = arith.constant 4 : index
    %rows = arith.minsi %n, %four : index
    %size = arith.muli %rows, %four : index
    %scratch = memref.alloca(%size) : memref<?xf32>
    memref.store %x, %scratch[%n] : memref<?xf32>
    %fifth = memref.load %scratch[%four] : memref<?xf32>
    memref.store %fifth, %out[] : memref<f32>
    gpu.return
  }
}
