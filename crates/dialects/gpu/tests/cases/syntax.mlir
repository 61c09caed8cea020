module attributes {gpu.container_module} {
  gpu.binary @compiled [#gpu.object<#toy.device, "\03\FF">]
  gpu.module @m {
    gpu.func @k(%arg0: f32) workgroup(%arg1 : memref<4xf32, #gpu.address_space<workgroup>> {a.b}) private(%arg2 : memref<f32, 5>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
      %c1_i32 = arith.constant 1 : i32
      %0 = gpu.all_reduce  add %arg0 uniform {
      } : (f32) -> f32
      %1 = gpu.all_reduce %arg0 {
      ^bb0(%arg3: f32, %arg4: f32):
        gpu.yield %arg3 : f32
      } : (f32) -> f32
      %2 = gpu.subgroup_reduce  add %arg0 cluster(size = 4, stride = 2) : (f32) -> f32
      %3 = gpu.subgroup_reduce  add %arg0 uniform cluster(size = 4) : (f32) -> f32
      %shuffleResult, %valid = gpu.shuffle  xor %arg0, %c1_i32, %c1_i32 : f32
      %rotateResult, %valid_0 = gpu.rotate %arg0, 1, 4 : f32
      %4 = gpu.subgroup_broadcast %arg0,  specific_lane %c1_i32 : f32
      %5 = gpu.subgroup_broadcast %arg0,  first_active_lane : f32
      %6 = gpu.subgroup_mma_constant_matrix %arg0 : !gpu.mma_matrix<16x16xf32, "COp">
      %7 = gpu.subgroup_mma_elementwise  addf %6, %6 : (!gpu.mma_matrix<16x16xf32, "COp">, !gpu.mma_matrix<16x16xf32, "COp">) -> !gpu.mma_matrix<16x16xf32, "COp">
      %8 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.printf "a %d\0A", %c1_i32 : i32
      gpu.printf "a"
      gpu.return
    }
  }
  func.func @f(%arg0: index, %arg1: f32, %arg2: i32, %arg3: i64) {
    %0 = gpu.wait async
    %1 = gpu.wait async [%0]
    gpu.wait [%0, %1]
    gpu.wait 
    %memref = gpu.alloc  host_shared (%arg0) : memref<?xf32>
    %memref_0 = gpu.alloc  () : memref<4xf32>
    %memref_1, %asyncToken = gpu.alloc async [%0] () : memref<4xf32>
    %2 = gpu.dealloc async [%0] %memref : memref<?xf32>
    gpu.dealloc  %memref : memref<?xf32>
    gpu.memcpy  %memref_0, %memref_1 : memref<4xf32>, memref<4xf32>
    %3 = gpu.memset async %memref_0, %arg1 : memref<4xf32>, f32
    gpu.set_default_device %arg2
    gpu.launch_func  @m::@k blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  args(%arg1 : f32)
    %4 = gpu.launch_func async [%0] @m::@k clusters in (%arg3, %arg3, %arg3) blocks in (%arg3, %arg3, %arg3) threads in (%arg3, %arg3, %arg3) : i64 dynamic_shared_memory_size %arg2 args(%arg1 : f32) {a.b}
    gpu.launch_func <%arg3 : i64> @m::@k blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  args(%arg1 : f32)
    gpu.launch blocks(%arg4, %arg5, %arg6) in (%arg10 = %arg0, %arg11 = %arg0, %arg12 = %arg0) threads(%arg7, %arg8, %arg9) in (%arg13 = %arg0, %arg14 = %arg0, %arg15 = %arg0) {
      gpu.terminator
    }
    %5 = gpu.launch async [%0] clusters(%arg16, %arg17, %arg18) in (%arg19 = %arg0, %arg20 = %arg0, %arg21 = %arg0) blocks(%arg4, %arg5, %arg6) in (%arg10 = %arg0, %arg11 = %arg0, %arg12 = %arg0) threads(%arg7, %arg8, %arg9) in (%arg13 = %arg0, %arg14 = %arg0, %arg15 = %arg0) dynamic_shared_memory_size %arg2 module(@a) function(@b) workgroup(%arg22 : memref<4xf32, 3>) private(%arg23 : memref<4xf32, 5>) {
      gpu.terminator
    } {a.b = [#gpu.thread<x>, #gpu.block<linear_dim_0>]}
    return
  }
  func.func @device(%arg0: index, %arg1: memref<8x16xf32>, %arg2: !gpu.mma_matrix<16x8xf16, "AOp">, %arg3: !gpu.mma_matrix<8x16xf16, "BOp">) {
    %thread_id_y = gpu.thread_id  y
    %block_dim_y = gpu.block_dim  y
    %block_id_y = gpu.block_id  y
    %grid_dim_y = gpu.grid_dim  y
    %global_id_y = gpu.global_id  y
    %cluster_id_y = gpu.cluster_id  y
    %cluster_dim_y = gpu.cluster_dim  y
    %cluster_block_id_y = gpu.cluster_block_id  y
    %cluster_dim_blocks_y = gpu.cluster_dim_blocks  y
    %0 = gpu.subgroup_size : index
    %1 = gpu.subgroup_id : index
    %2 = gpu.num_subgroups : index
    %3 = gpu.lane_id upper_bound 32
    gpu.barrier
    %4 = gpu.subgroup_mma_load_matrix %arg1[%arg0, %arg0] {leadDimension = 16 : index, transpose} : memref<8x16xf32> -> !gpu.mma_matrix<16x16xf32, "COp">
    %5 = gpu.subgroup_mma_compute %arg2, %arg3, %4 : !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.mma_matrix<8x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
    %6 = gpu.subgroup_mma_extract_thread_local %5[%arg0] : !gpu.mma_matrix<16x16xf32, "COp"> -> f32
    %7 = gpu.subgroup_mma_insert_thread_local %6, %5[%arg0] : f32, !gpu.mma_matrix<16x16xf32, "COp"> -> !gpu.mma_matrix<16x16xf32, "COp">
    gpu.subgroup_mma_store_matrix %7, %arg1[%arg0, %arg0] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf32, "COp">, memref<8x16xf32>
    return
  }
  func.func @registration(%arg0: memref<*xf32>) {
    gpu.host_register %arg0 : memref<*xf32>
    gpu.host_unregister %arg0 : memref<*xf32>
    return
  }
}
