// Sums 4096 integers into one partial sum per workgroup, for the host to add up.
//
// Dispatch 4 workgroups.

!scratch = memref<64xi32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @main(%x: memref<4096xi32>, %partials: memref<4xi32>)
        workgroup(%scratch: !scratch) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c4096 = arith.constant 4096 : index
      %c0_i32 = arith.constant 0 : i32
      %t = gpu.thread_id x
      %group = gpu.block_id x
      %first = gpu.global_id x
      %width = gpu.block_dim x
      %groups = gpu.grid_dim x

      // Each invocation first sums its own share, stepping by the size of the whole grid.
      %stride = arith.muli %width, %groups : index
      %mine = scf.for %i = %first to %c4096 step %stride iter_args(%acc = %c0_i32) -> i32 {
        %v = memref.load %x[%i] : memref<4096xi32>
        %next = arith.addi %acc, %v : i32
        scf.yield %next : i32
      }
      memref.store %mine, %scratch[%t] : !scratch
      gpu.barrier

      // Then the workgroup folds the upper half of its sums onto the lower, until one is left.
      %half = arith.divui %width, %c2 : index
      scf.while (%span = %half) : (index) -> index {
        %more = arith.cmpi ugt, %span, %c0 : index
        scf.condition(%more) %span : index
      } do {
      ^bb0(%span: index):
        %active = arith.cmpi ult, %t, %span : index
        scf.if %active {
          %peer = arith.addi %t, %span : index
          %p = memref.load %scratch[%t] : !scratch
          %q = memref.load %scratch[%peer] : !scratch
          %sum = arith.addi %p, %q : i32
          memref.store %sum, %scratch[%t] : !scratch
        }

        // Every invocation must reach a barrier, so it stands outside the `scf.if`.
        gpu.barrier
        %next = arith.shrui %span, %c1 : index
        scf.yield %next : index
      }

      // One invocation writes the result.
      %leader = arith.cmpi eq, %t, %c0 : index
      scf.if %leader {
        %total = memref.load %scratch[%c0] : !scratch
        memref.store %total, %partials[%group] : memref<4xi32>
      }
      gpu.return
    }
  }
}
