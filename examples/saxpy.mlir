// y = alpha * x + y, for the first n elements.
//
// Argument i is the storage buffer at set 0, binding i. A scalar argument, like alpha and n here,
// is a buffer with one element.
//
// Dispatch n / 64 workgroups, rounded up.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @main(%alpha: f32, %n: i32, %x: memref<1000xf32>, %y: memref<1000xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
      // One invocation per element. `gpu.global_id x` is short for this sum.
      %block = gpu.block_id x
      %width = gpu.block_dim x
      %thread = gpu.thread_id x
      %base = arith.muli %block, %width : index
      %i = arith.addi %base, %thread : index

      // The last workgroup may reach past the end.
      %count = arith.index_cast %n : i32 to index
      %inside = arith.cmpi slt, %i, %count : index
      scf.if %inside {
        %xv = memref.load %x[%i] : memref<1000xf32>
        %yv = memref.load %y[%i] : memref<1000xf32>
        %scaled = arith.mulf %alpha, %xv : f32
        %sum = arith.addf %scaled, %yv : f32
        memref.store %sum, %y[%i] : memref<1000xf32>
      }
      gpu.return
    }
  }
}
