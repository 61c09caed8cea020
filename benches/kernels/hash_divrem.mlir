// 128 rounds of a two-word integer hash that uses signed division and remainder, by constants and
// by a variable.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @main(%keys: memref<1048576xi32>, %moduli: memref<1048576xi32>,
                   %out: memref<1048576xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [256, 1, 1]>} {
      %c0_i32 = arith.constant 0 : i32
      %c1_i32 = arith.constant 1 : i32
      %c15_i32 = arith.constant 15 : i32
      %c128_i32 = arith.constant 128 : i32
      %c2836_i32 = arith.constant 2836 : i32
      %c16807_i32 = arith.constant 16807 : i32
      %c127773_i32 = arith.constant 127773 : i32
      %golden = arith.constant -1640531535 : i32
      %i = gpu.global_id x
      %key = memref.load %keys[%i] : memref<1048576xi32>
      %modulus = memref.load %moduli[%i] : memref<1048576xi32>
      %state:2 = scf.for %round = %c0_i32 to %c128_i32 step %c1_i32
          iter_args(%a = %key, %b = %golden) -> (i32, i32) : i32 {
        %q = arith.divsi %a, %c127773_i32 : i32
        %r = arith.remsi %a, %c127773_i32 : i32
        %low = arith.muli %r, %c16807_i32 : i32
        %high = arith.muli %q, %c2836_i32 : i32
        %lehmer = arith.subi %low, %high : i32
        %residue = arith.remsi %b, %modulus : i32
        %mixed = arith.xori %lehmer, %b : i32
        %next_a = arith.addi %mixed, %round : i32
        %sum = arith.addi %a, %residue : i32
        %product = arith.muli %sum, %golden : i32
        %shifted = arith.shrui %product, %c15_i32 : i32
        %next_b = arith.xori %product, %shifted : i32
        scf.yield %next_a, %next_b : i32, i32
      }
      %hash = arith.xori %state#0, %state#1 : i32
      memref.store %hash, %out[%i] : memref<1048576xi32>
      gpu.return
    }
  }
}
