// Threads meet where all paths have joined, whatever the order of the blocks in the text.
!row = memref<4xi32>

func.func @all_meet_in_each_trip() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %out = memref.alloc() : !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %is_low = arith.cmpi ult, %t, %c2 : index
    cf.br ^head(%c0, %zero : index, i32)
  ^head(%i: index, %sum: i32):
    %four = gpu.subgroup_reduce add %one uniform : (i32) -> i32
    %more = arith.addi %sum, %four : i32
    cf.cond_br %is_low, ^low, ^latch
  ^done:
    memref.store %more, %out[%t] : !row
    gpu.terminator
  ^latch:
    %next = arith.addi %i, %c1 : index
    %again = arith.cmpi ult, %next, %c2 : index
    cf.cond_br %again, ^head(%next, %more : index, i32), ^done
  ^low:
    %two = gpu.subgroup_reduce add %one : (i32) -> i32
    cf.br ^latch
  }
  %all = vector.load %out[%c0] : !row, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}

func.func @a_merge_before_its_arm() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %out = memref.alloc() : !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %is_low = arith.cmpi ult, %t, %c2 : index
    cf.cond_br %is_low, ^low, ^merge(%zero : i32)
  ^merge(%x: i32):
    %four = gpu.subgroup_reduce add %x : (i32) -> i32
    memref.store %four, %out[%t] : !row
    gpu.terminator
  ^low:
    %two = gpu.subgroup_reduce add %one : (i32) -> i32
    cf.br ^merge(%two : i32)
  }
  %all = vector.load %out[%c0] : !row, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}

func.func @early_leavers_wait_after_the_loop() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %out = memref.alloc() : !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    cf.br ^head(%c0, %zero : index, i32)
  ^done:
    %four = gpu.subgroup_reduce add %one : (i32) -> i32
    %total = arith.addi %more, %four : i32
    memref.store %total, %out[%t] : !row
    gpu.terminator
  ^head(%i: index, %sum: i32):
    %left = gpu.subgroup_reduce add %one : (i32) -> i32
    %more = arith.addi %sum, %left : i32
    %next = arith.addi %i, %c1 : index
    %leaves = arith.cmpi eq, %i, %t : index
    cf.cond_br %leaves, ^done, ^head(%next, %more : index, i32)
  }
  %all = vector.load %out[%c0] : !row, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}

func.func @an_inner_loop_counts_from_the_start() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %out = memref.alloc() : !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    cf.br ^outer(%c0, %zero : index, i32)
  ^outer(%i: index, %sum: i32):
    cf.br ^inner(%c0, %sum : index, i32)
  ^inner(%j: index, %part: i32):
    %left = gpu.subgroup_reduce add %one : (i32) -> i32
    %more = arith.addi %part, %left : i32
    %k = arith.addi %j, %c1 : index
    %stays = arith.cmpi ult, %j, %t : index
    cf.cond_br %stays, ^inner(%k, %more : index, i32), ^latch
  ^latch:
    %next = arith.addi %i, %c1 : index
    %again = arith.cmpi ult, %next, %c2 : index
    cf.cond_br %again, ^outer(%next, %more : index, i32), ^done
  ^done:
    memref.store %more, %out[%t] : !row
    gpu.terminator
  }
  %all = vector.load %out[%c0] : !row, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}

func.func @a_loop_with_two_entries() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %out = memref.alloc() : !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %is_first = arith.cmpi eq, %t, %c0 : index
    cf.cond_br %is_first, ^ping(%zero : i32), ^pong(%zero, %c0 : i32, index)
  ^ping(%x: i32):
    cf.br ^pong(%x, %c1 : i32, index)
  ^pong(%y: i32, %visits: index):
    %here = gpu.subgroup_reduce add %one : (i32) -> i32
    %sum = arith.addi %y, %here : i32
    %again = arith.cmpi eq, %visits, %c0 : index
    cf.cond_br %again, ^ping(%sum : i32), ^done
  ^done:
    memref.store %sum, %out[%t] : !row
    gpu.terminator
  }
  %all = vector.load %out[%c0] : !row, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}
