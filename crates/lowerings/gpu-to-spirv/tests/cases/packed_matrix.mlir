// spirv-attach-target{ver=v1.6 caps=Shader,Float16,CooperativeMatrixKHR exts=SPV_KHR_cooperative_matrix}, convert-gpu-to-spirv
gpu.module @device {
  gpu.func @main(%in: memref<256xf16>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %a = gpu.subgroup_mma_load_matrix %in[%c0] {leadDimension = 16 : index}
      : memref<256xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    gpu.return
  }
}
