// Squares each element in place.
gpu.module @kernels {
  gpu.func @square(%data: memref<?xf32>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %i = gpu.global_id x
    %n = memref.dim %data, %c0 : memref<?xf32>
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      %x = memref.load %data[%i] : memref<?xf32>
      %square = arith.mulf %x, %x : f32
      memref.store %square, %data[%i] : memref<?xf32>
    }
    gpu.return
  }
}
