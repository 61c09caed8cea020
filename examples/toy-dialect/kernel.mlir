gpu.module @kernels {
  gpu.func @main(%x: !toy.fixed<8>, %out: memref<i32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %square = toy.mul %x, %x : !toy.fixed<8>
    %bits = toy.bits %square : !toy.fixed<8>
    memref.store %bits, %out[] : memref<i32>
    gpu.return
  }
}
