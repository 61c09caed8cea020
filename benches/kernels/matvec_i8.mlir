// 16 quantised matrix-vector products (i8 inputs in groups of four, i32 sums, i8 results) on a
// target without Int8.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @main(%weights: memref<512x16384x4xi8>, %x: memref<16x512x4xi8>,
                   %bias: memref<16384xi32>,
                   %out: memref<16x16384xi8>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [256, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %c512 = arith.constant 512 : index
      %cm128_i32 = arith.constant -128 : i32
      %c12_i32 = arith.constant 12 : i32
      %c127_i32 = arith.constant 127 : i32
      %c2048_i32 = arith.constant 2048 : i32
      %n = gpu.global_id x
      %batch = gpu.block_id y
      %start = memref.load %bias[%n] : memref<16384xi32>
      %sum = scf.for %k = %c0 to %c512 step %c1 iter_args(%outer = %start) -> i32 {
        %dot = scf.for %j = %c0 to %c4 step %c1 iter_args(%acc = %outer) -> i32 {
          %w8 = memref.load %weights[%k, %n, %j] : memref<512x16384x4xi8>
          %x8 = memref.load %x[%batch, %k, %j] : memref<16x512x4xi8>
          %w = arith.extsi %w8 : i8 to i32
          %v = arith.extsi %x8 : i8 to i32
          %product = arith.muli %w, %v : i32
          %next = arith.addi %acc, %product : i32
          scf.yield %next : i32
        }
        scf.yield %dot : i32
      }
      %rounded = arith.addi %sum, %c2048_i32 : i32
      %scaled = arith.shrsi %rounded, %c12_i32 : i32
      %above = arith.maxsi %scaled, %cm128_i32 : i32
      %clamped = arith.minsi %above, %c127_i32 : i32
      %byte = arith.trunci %clamped : i32 to i8
      memref.store %byte, %out[%batch, %n] : memref<16x16384xi8>
      gpu.return
    }
  }
}
