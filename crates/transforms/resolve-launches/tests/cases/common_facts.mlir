// resolve
// The grids differ along y, and only the first buffer is always distinct.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @main(%a: memref<f32>, %b: memref<f32>, %c: memref<f32>) kernel {
      gpu.return
    }
  }
  func.func @host() {
    %one = arith.constant 1 : index
    %two = arith.constant 2 : index
    %a = memref.alloc() : memref<f32>
    %b = memref.alloc() : memref<f32>
    %c = memref.alloc() : memref<f32>
    gpu.launch_func @kernels::@main blocks in (%two, %one, %one) threads in (%two, %one, %one)
      args(%a : memref<f32>, %b : memref<f32>, %c : memref<f32>)
    gpu.launch_func @kernels::@main blocks in (%two, %two, %one) threads in (%two, %one, %one)
      args(%a : memref<f32>, %b : memref<f32>, %b : memref<f32>)
    return
  }
}
