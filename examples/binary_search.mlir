// For each query, finds the first position in a sorted table whose entry is not below it.
// The position is 1000 if every entry is below the query.
//
// Dispatch 128 workgroups. Each has one invocation, because Mesa 22's CPU driver can lose loaded
// values when the invocations of a workgroup leave a loop at different times.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @main(%table: memref<1000xi32>, %queries: memref<128xi32>,
                   %out: memref<128xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c1000 = arith.constant 1000 : index
      %i = gpu.global_id x
      %query = memref.load %queries[%i] : memref<128xi32>

      // Entries before %low are below the query. Entries from %high on are not.
      %range:2 = scf.while (%low = %c0, %high = %c1000) : (index, index) -> (index, index) {
        %open = arith.cmpi ult, %low, %high : index
        scf.condition(%open) %low, %high : index, index
      } do {
      ^bb0(%low: index, %high: index):
        %sum = arith.addi %low, %high : index
        %middle = arith.shrui %sum, %c1 : index
        %entry = memref.load %table[%middle] : memref<1000xi32>
        %below = arith.cmpi slt, %entry, %query : i32

        // Keep the half that holds the answer, without branching.
        %after = arith.addi %middle, %c1 : index
        %new_low = arith.select %below, %after, %low : index
        %new_high = arith.select %below, %high, %middle : index
        scf.yield %new_low, %new_high : index, index
      }

      // The two bounds have met.
      %position = arith.index_cast %range#0 : index to i32
      memref.store %position, %out[%i] : memref<128xi32>
      gpu.return
    }
  }
}
