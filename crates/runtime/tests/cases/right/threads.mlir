!row = memref<8xindex>
!tile = memref<8xindex, #gpu.address_space<workgroup>>

func.func private @zeros() -> !row {
  %c0 = arith.constant 0 : index
  %row = gpu.alloc () : !row
  gpu.memset %row, %c0 : !row, index
  return %row : !row
}

func.func private @show(%row: !row) {
  %c0 = arith.constant 0 : index
  %all = vector.load %row[%c0] : !row, vector<8xindex>
  vector.print %all : vector<8xindex>
  return
}

func.func @reverse_through_a_tile() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 8 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1)
             workgroup(%tile : !tile) {
    memref.store %t, %tile[%t] : !tile
    gpu.barrier
    %j = affine.apply affine_map<(t) -> (7 - t)>(%t)
    %x = memref.load %tile[%j] : !tile
    memref.store %x, %out[%t] : !row
    gpu.terminator
  }
  call @show(%out) : (!row) -> ()
  return
}

func.func @all_write_one_value() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %blocks = arith.constant 3 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    memref.store %c1, %out[%c1] : !row
    gpu.terminator
  }
  call @show(%out) : (!row) -> ()
  return
}

func.func @shared_allocation_and_private_one() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %tile = memref.alloc() : !tile
    %own = memref.alloca() : memref<index>
    memref.store %t, %own[] : memref<index>
    memref.store %t, %tile[%t] : !tile
    gpu.barrier
    %mine = memref.load %own[] : memref<index>
    %first = memref.load %tile[%c1] : !tile
    %sum = arith.addi %mine, %first : index
    memref.store %sum, %out[%t] : !row
    memref.dealloc %tile : !tile
    gpu.terminator
  }
  call @show(%out) : (!row) -> ()
  return
}

func.func @lanes_meet_again_after_a_branch() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 8 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %n = arith.index_cast %t : index to i32
    %four = arith.constant 4 : i32
    %is_low = arith.cmpi ult, %n, %four : i32
    %part = scf.if %is_low -> i32 {
      %low = gpu.subgroup_reduce add %n : (i32) -> i32
      scf.yield %low : i32
    } else {
      scf.yield %four : i32
    }
    %y = gpu.subgroup_reduce add %part : (i32) -> i32
    %wide = arith.index_cast %y : i32 to index
    memref.store %wide, %out[%t] : !row
    gpu.terminator
  }
  call @show(%out) : (!row) -> ()
  return
}

func.func @lanes_leave_a_loop_in_turn() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %one = arith.constant 1 : i32
    %zero = arith.constant 0 : i32
    %y = scf.for %i = %c0 to %t step %c1 iter_args(%sum = %zero) -> i32 {
      %active = gpu.subgroup_reduce add %one : (i32) -> i32
      %next = arith.addi %sum, %active : i32
      scf.yield %next : i32
    }
    %wide = arith.index_cast %y : i32 to index
    memref.store %wide, %out[%t] : !row
    gpu.terminator
  }
  call @show(%out) : (!row) -> ()
  return
}

func.func @strided_clusters() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 8 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %n = arith.index_cast %t : index to i32
    %y = gpu.subgroup_reduce add %n cluster(size = 2, stride = 2) : (i32) -> i32
    %wide = arith.index_cast %y : i32 to index
    memref.store %wide, %out[%t] : !row
    gpu.terminator
  }
  call @show(%out) : (!row) -> ()
  return
}

func.func @waiting_for_a_later_thread() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 2 : index
  %out = call @zeros() : () -> !row
  %zero = arith.constant 0 : i32
  %first = arith.constant 1 : i32
  %next = memref.alloc() : memref<i32>
  memref.store %first, %next[] : memref<i32>
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %one = arith.constant 1 : i32
    %n = arith.index_cast %t : index to i32
    scf.while : () -> () {
      %turn = memref.atomic_rmw addi %zero, %next[] : (i32, memref<i32>) -> i32
      %waits = arith.cmpi ne, %turn, %n : i32
      scf.condition(%waits)
    } do {
      scf.yield
    }
    %y = memref.atomic_rmw xori %one, %next[] : (i32, memref<i32>) -> i32
    %wide = arith.index_cast %y : i32 to index
    memref.store %wide, %out[%t] : !row
    gpu.terminator
  }
  call @show(%out) : (!row) -> ()
  return
}

func.func @a_guard_protects_what_is_unwritten() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1)
             workgroup(%tile : !tile) {
    %junk = memref.load %tile[%t] : !tile
    %never = arith.cmpi ugt, %t, %threads : index
    %is_one = arith.cmpi eq, %junk, %c1 : index
    %both = arith.andi %never, %is_one : i1
    scf.if %both {
      memref.store %junk, %out[%t] : !row
    }
    gpu.terminator
  }
  call @show(%out) : (!row) -> ()
  return
}

func.func @an_index_may_wrap_where_nothing_sees_it() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 8 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %large = arith.constant 2000000001 : index
    %hash = arith.muli %t, %large : index
    %low = arith.andi %hash, %c1 : index
    %before = arith.subi %t, %c1 : index
    %unused = arith.divui %before, %threads : index
    %is_first = arith.cmpi eq, %t, %c0 : index
    %chosen = arith.select %is_first, %c0, %unused : index
    %sum = arith.addi %low, %chosen : index
    memref.store %sum, %out[%t] : !row
    gpu.terminator
  }
  call @show(%out) : (!row) -> ()
  return
}

func.func @formats() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 1 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %byte = arith.constant -2 : i8
    %half = arith.constant 1.5 : f16
    %long = arith.constant -1 : i64
    gpu.printf "%d %u %x|%5.2f|%e|%lld %llu|100%%\n", %byte, %byte, %byte, %half, %half, %long, %long
      : i8, i8, i8, f16, f16, i64, i64
    gpu.terminator
  }
  return
}
