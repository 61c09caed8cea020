!q8 = !toy.fixed<8>

// Starts at z = c, and takes three steps of z = z * z + c.
gpu.module @kernels {
  gpu.func @main(%c: !q8, %out: memref<i32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %last = toy.repeat 3 from %c : !q8 {
    ^step(%z: !q8):
      %square = toy.mul %z, %z : !q8
      %next = toy.add %square, %c : !q8
      toy.yield %next : !q8
    }
    %bits = toy.bits %last : !q8
    memref.store %bits, %out[] : memref<i32>
    gpu.return
  }
}
