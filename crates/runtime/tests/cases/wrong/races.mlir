!row = memref<8xindex>
!tile = memref<8xindex, #gpu.address_space<workgroup>>

func.func private @zeros() -> !row {
  %c0 = arith.constant 0 : index
  %row = gpu.alloc () : !row
  gpu.memset %row, %c0 : !row, index
  return %row : !row
}

func.func @neighbour_without_barrier() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1)
             workgroup(%tile : !tile) {
    memref.store %t, %tile[%t] : !tile
    %other = arith.xori %t, %c1 : index
    %x = memref.load %tile[%other] : !tile
    gpu.terminator
  }
  return
}

func.func @one_barrier_in_a_loop() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1)
             workgroup(%tile : !tile) {
    %other = arith.xori %t, %c1 : index
    scf.for %round = %c0 to %threads step %c1 {
      memref.store %round, %tile[%t] : !tile
      gpu.barrier
      %x = memref.load %tile[%other] : !tile
    }
    gpu.terminator
  }
  return
}

func.func @different_values() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    memref.store %t, %out[%c0] : !row
    gpu.terminator
  }
  return
}

func.func @two_arms() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %is_first = arith.cmpi eq, %t, %c0 : index
    scf.if %is_first {
      memref.store %c1, %out[%c0] : !row
    } else {
      %x = memref.load %out[%c0] : !row
    }
    gpu.terminator
  }
  return
}

func.func @blocks_with_a_barrier() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %blocks = arith.constant 2 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %x = memref.load %out[%t] : !row
    gpu.barrier
    memref.store %c1, %out[%t] : !row
    gpu.terminator
  }
  return
}

func.func @overlapping_views() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  %shifted = memref.subview %out[1] [4] [1] : !row to memref<4xindex, strided<[1], offset: 1>>
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %x = memref.load %shifted[%t] : memref<4xindex, strided<[1], offset: 1>>
    memref.store %x, %out[%t] : !row
    gpu.terminator
  }
  return
}

func.func @bytes_under_a_word() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %bytes = memref.alloc() : memref<16xi8>
  %words = memref.view %bytes[%c0][] : memref<16xi8> to memref<4xi32>
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %byte = memref.load %bytes[%t] : memref<16xi8>
    memref.store %zero, %words[%t] : memref<4xi32>
    gpu.terminator
  }
  return
}

func.func @plain_read_of_a_counter() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %count = memref.alloc() : memref<i32>
  memref.store %one, %count[] : memref<i32>
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %old = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
    %now = memref.load %count[] : memref<i32>
    gpu.terminator
  }
  return
}

func.func @a_reduction_is_no_barrier() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %x = memref.load %out[%c0] : !row
    %one = arith.constant 1 : i32
    %sum = gpu.subgroup_reduce add %one : (i32) -> i32
    %is_first = arith.cmpi eq, %t, %c0 : index
    scf.if %is_first {
      memref.store %c1, %out[%c0] : !row
    }
    gpu.terminator
  }
  return
}

func.func private @put(%row: !row, %at: index, %value: index) {
  memref.store %value, %row[%at] : !row
  return
}

func.func @two_calls_of_one_function() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %other = arith.xori %t, %c1 : index
    func.call @put(%out, %t, %t) : (!row, index, index) -> ()
    func.call @put(%out, %other, %t) : (!row, index, index) -> ()
    gpu.terminator
  }
  return
}

func.func @inside_a_branch() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %is_low = arith.cmpi ult, %t, %c2 : index
    scf.if %is_low {
      memref.store %t, %out[%t] : !row
      %other = arith.xori %t, %c1 : index
      %x = memref.load %out[%other] : !row
    }
    gpu.terminator
  }
  return
}
