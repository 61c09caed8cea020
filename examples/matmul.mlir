// Tiled matrix multiplication: C (32x24) = A (32x48) * B (48x24).
//
// Each workgroup computes an 8x8 tile of C, one element per invocation. It stages tiles of A and B
// in workgroup memory, so it reads each element from a buffer once instead of eight times.
//
// Dispatch 3x4x1 workgroups. Argument i is the storage buffer at set 0, binding i.

!tile = memref<8x8xf32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @main(%a: memref<32x48xf32>, %b: memref<48x24xf32>, %c: memref<32x24xf32>)
        workgroup(%tile_a: !tile, %tile_b: !tile) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 8, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c8 = arith.constant 8 : index
      %c48 = arith.constant 48 : index
      %zero = arith.constant 0.0 : f32
      %tx = gpu.thread_id x
      %ty = gpu.thread_id y
      %col = gpu.global_id x
      %row = gpu.global_id y

      // Walk along the shared dimension, a tile at a time.
      %sum = scf.for %k0 = %c0 to %c48 step %c8 iter_args(%outer = %zero) -> f32 {
        // Each invocation fetches one element of each tile.
        %ka = arith.addi %k0, %tx : index
        %kb = arith.addi %k0, %ty : index
        %av = memref.load %a[%row, %ka] : memref<32x48xf32>
        %bv = memref.load %b[%kb, %col] : memref<48x24xf32>
        memref.store %av, %tile_a[%ty, %tx] : !tile
        memref.store %bv, %tile_b[%ty, %tx] : !tile

        // Both tiles must be complete before anyone reads them.
        gpu.barrier
        %partial = scf.for %k = %c0 to %c8 step %c1 iter_args(%acc = %outer) -> f32 {
          %p = memref.load %tile_a[%ty, %k] : !tile
          %q = memref.load %tile_b[%k, %tx] : !tile
          %product = arith.mulf %p, %q : f32
          %next = arith.addf %acc, %product : f32
          scf.yield %next : f32
        }

        // Everyone must finish reading before the next tiles overwrite these.
        gpu.barrier
        scf.yield %partial : f32
      }
      memref.store %sum, %c[%row, %col] : memref<32x24xf32>
      gpu.return
    }
  }
}
