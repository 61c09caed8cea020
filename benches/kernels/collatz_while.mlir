// The length and the highest value of the Collatz sequence of each of 4M starting numbers.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @main(%starts: memref<4194304xi32>, %lengths: memref<4194304xi32>,
                   %peaks: memref<4194304xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [256, 1, 1]>} {
      %c0_i32 = arith.constant 0 : i32
      %c1_i32 = arith.constant 1 : i32
      %c3_i32 = arith.constant 3 : i32
      %i = gpu.global_id x
      %start = memref.load %starts[%i] : memref<4194304xi32>
      %end:3 = scf.while (%n = %start, %steps = %c0_i32, %peak = %start)
          : (i32, i32, i32) -> (i32, i32, i32) {
        %more = arith.cmpi ne, %n, %c1_i32 : i32
        scf.condition(%more) %n, %steps, %peak : i32, i32, i32
      } do {
      ^bb0(%n: i32, %steps: i32, %peak: i32):
        %bit = arith.andi %n, %c1_i32 : i32
        %odd = arith.cmpi ne, %bit, %c0_i32 : i32
        %next = scf.if %odd -> i32 {
          %triple = arith.muli %n, %c3_i32 : i32
          %up = arith.addi %triple, %c1_i32 : i32
          scf.yield %up : i32
        } else {
          %down = arith.shrui %n, %c1_i32 : i32
          scf.yield %down : i32
        }
        %count = arith.addi %steps, %c1_i32 : i32
        %highest = arith.maxui %peak, %next : i32
        scf.yield %next, %count, %highest : i32, i32, i32
      }
      memref.store %end#1, %lengths[%i] : memref<4194304xi32>
      memref.store %end#2, %peaks[%i] : memref<4194304xi32>
      gpu.return
    }
  }
}
