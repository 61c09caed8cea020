!a = !gpu.mma_matrix<2x2xf32, "AOp">
!b = !gpu.mma_matrix<2x2xf32, "BOp">
!c = !gpu.mma_matrix<2x2xf32, "COp">
!square = memref<2x2xf32>

memref.global constant @digits : !square = dense<[[1.0, 2.0], [3.0, 4.0]]>

func.func @product_with_the_transpose() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 32 : index
  %m = memref.get_global @digits : !square
  %out = memref.alloc() : !square
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %a = gpu.subgroup_mma_load_matrix %m[%c0, %c0] {leadDimension = 2 : index} : !square -> !a
    %at = gpu.subgroup_mma_load_matrix %m[%c0, %c0] {leadDimension = 2 : index, transpose}
      : !square -> !b
    %half = arith.constant 0.5 : f32
    %c = gpu.subgroup_mma_constant_matrix %half : !c
    %d = gpu.subgroup_mma_compute %a, %at, %c : !a, !b -> !c
    %twice = gpu.subgroup_mma_elementwise addf %d, %d : (!c, !c) -> !c
    gpu.subgroup_mma_store_matrix %twice, %out[%c0, %c0] {leadDimension = 2 : index} : !c, !square
    gpu.terminator
  }
  %all = vector.load %out[%c0, %c0] : !square, vector<2x2xf32>
  vector.print %all : vector<2x2xf32>
  return
}
