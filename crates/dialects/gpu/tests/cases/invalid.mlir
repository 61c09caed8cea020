func.func @f() {
  gpu.thread_id w
  return
}

func.func @f(%x: f32) {
  gpu.all_reduce %x {} : (f32) -> f32
  return
}

func.func @f(%x: f32) {
  gpu.all_reduce xor %x {} : (f32) -> f32
  return
}

func.func @f(%x: f32) {
  gpu.subgroup_reduce add %x cluster(size = 3) : (f32) -> f32
  return
}

func.func @f(%i: i32, %n: index) {
  gpu.shuffle up %n, %i, %i : index
  return
}

func.func @f(%x: f32) {
  gpu.rotate %x, 4, 4 : f32
  return
}

func.func @f(%x: f32) {
  gpu.subgroup_broadcast %x, specific_lane : f32
  return
}

func.func @f(%x: f32) {
  gpu.subgroup_mma_constant_matrix %x : !gpu.mma_matrix<4xf32, "COp">
  return
}

func.func @f(%ma: !gpu.mma_matrix<16x8xf16, "AOp">, %mb: !gpu.mma_matrix<8x16xf16, "BOp">, %mc: !gpu.mma_matrix<16x16xf32, "COp">) {
  gpu.subgroup_mma_compute %mb, %ma, %mc : !gpu.mma_matrix<8x16xf16, "BOp">, !gpu.mma_matrix<16x8xf16, "AOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
  return
}

func.func @f() {
  gpu.dynamic_shared_memory : memref<?xi8>
  return
}

func.func @f() {
  gpu.alloc () : memref<?xf32>
  return
}

func.func @f(%m: memref<8x16xf32>, %row: memref<?xf32>) {
  gpu.memcpy %m, %row : memref<8x16xf32>, memref<?xf32>
  return
}

func.func @f(%n: index) {
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}

func.func @f(%n: index) {
  gpu.launch_func @m::@k blocks in (%n, %n) threads in (%n, %n, %n)
  return
}

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32) kernel {
      gpu.return
    }
  }
  func.func @f(%n: index) {
    gpu.launch_func @other::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32) {
      gpu.return
    }
  }
  func.func @f(%n: index) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32) kernel {
      gpu.return
    }
  }
  func.func @f(%n: index) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

gpu.module @m {
  gpu.func @k() -> f32 kernel {
    gpu.return
  }
}

gpu.module @m {
  gpu.func @k(f32) {
    gpu.return
  }
}

gpu.module @m {
  gpu.func @k() workgroup(%w: memref<f32, #gpu.address_space<private>>) {
    gpu.return
  }
}

func.func private @f() attributes {gpu.container_module}
