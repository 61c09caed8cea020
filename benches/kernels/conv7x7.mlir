// A 7x7 filter over a 4096x4096 f32 image, with coordinates clamped at the border.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @main(%image: memref<4096x4096xf32>, %weights: memref<7x7xf32>,
                   %out: memref<4096x4096xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 8, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %c7 = arith.constant 7 : index
      %c4095 = arith.constant 4095 : index
      %zero = arith.constant 0.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %left = arith.subi %x, %c3 : index
      %top = arith.subi %y, %c3 : index
      %sum = scf.for %i = %c0 to %c7 step %c1 iter_args(%outer = %zero) -> f32 {
        %y0 = arith.addi %top, %i : index
        %y1 = arith.maxsi %y0, %c0 : index
        %row = arith.minsi %y1, %c4095 : index
        %line = scf.for %j = %c0 to %c7 step %c1 iter_args(%acc = %outer) -> f32 {
          %x0 = arith.addi %left, %j : index
          %x1 = arith.maxsi %x0, %c0 : index
          %col = arith.minsi %x1, %c4095 : index
          %v = memref.load %image[%row, %col] : memref<4096x4096xf32>
          %w = memref.load %weights[%i, %j] : memref<7x7xf32>
          %next = math.fma %v, %w, %acc : f32
          scf.yield %next : f32
        }
        scf.yield %line : f32
      }
      memref.store %sum, %out[%y, %x] : memref<4096x4096xf32>
      gpu.return
    }
  }
}
