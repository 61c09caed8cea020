// A kernel without guards, whose subgroups are full.
func.func @in_bounds() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %out = memref.alloc() : memref<64xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%i, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1)
      workgroup(%shared: memref<64xi32, #gpu.address_space<workgroup>>) {
    %one = arith.constant 1 : i32
    %lanes = gpu.subgroup_reduce add %one : (i32) -> i32
    %size = gpu.subgroup_size : index
    %expected = arith.index_cast %size : index to i32
    %missing = arith.subi %expected, %lanes : i32
    %own = arith.index_cast %i : index to i32
    %sum = arith.addi %own, %missing : i32
    memref.store %sum, %shared[%i] : memref<64xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %c63 = arith.constant 63 : index
    %mirrored = arith.subi %c63, %i : index
    %x = memref.load %shared[%mirrored] : memref<64xi32, #gpu.address_space<workgroup>>
    memref.store %x, %out[%i] : memref<64xi32>
    gpu.terminator
  } {gyre.in_bounds}
  %first = vector.load %out[%c0] : memref<64xi32>, vector<4xi32>
  vector.print %first : vector<4xi32>
  return
}
