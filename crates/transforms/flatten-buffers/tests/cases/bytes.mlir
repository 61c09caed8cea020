// gpu.module(flatten), canonicalize
gpu.module @kernels {
  gpu.func @main(%bytes: memref<64xi8>, %i: index, %x: f32) kernel {
    %shift = arith.constant 16 : index
    %floats = memref.view %bytes[%shift][] : memref<64xi8> to memref<8xf32>
    memref.store %x, %floats[%i] : memref<8xf32>
    gpu.return
  }
}
