func.func private @wait() {
  gpu.barrier
  return
}

func.func @barrier_in_a_branch() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %is_low = arith.cmpi ule, %t, %c1 : index
    scf.if %is_low {
      gpu.barrier
    }
    gpu.terminator
  }
  return
}

func.func @a_barrier_in_each_arm() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %is_low = arith.cmpi ule, %t, %c1 : index
    scf.if %is_low {
      gpu.barrier // low
    } else {
      gpu.barrier // high
    }
    gpu.terminator
  }
  return
}

func.func @one_barrier_in_different_trips() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    scf.for %round = %c0 to %threads step %c1 {
      %is_mine = arith.cmpi eq, %round, %t : index
      scf.if %is_mine {
        gpu.barrier
      }
    }
    gpu.terminator
  }
  return
}

func.func @one_barrier_in_different_calls() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %is_low = arith.cmpi ule, %t, %c1 : index
    scf.if %is_low {
      func.call @wait() : () -> () // low
    } else {
      func.call @wait() : () -> () // high
    }
    gpu.terminator
  }
  return
}

func.func @partial_reduction() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %one = arith.constant 1 : i32
    %is_low = arith.cmpi ule, %t, %c1 : index
    scf.if %is_low {
      %sum = gpu.all_reduce add %one {} : (i32) -> i32
    }
    gpu.terminator
  }
  return
}

func.func @uniform_that_is_not() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %one = arith.constant 1 : i32
    %is_low = arith.cmpi ule, %t, %c1 : index
    scf.if %is_low {
      %sum = gpu.subgroup_reduce add %one uniform : (i32) -> i32
    }
    gpu.terminator
  }
  return
}

func.func @shuffle_of_absent_lanes() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %one = arith.constant 1 : i32
    %four = arith.constant 4 : i32
    %is_low = arith.cmpi ule, %t, %c1 : index
    scf.if %is_low {
      %x, %valid = gpu.shuffle xor %one, %one, %four : i32
    }
    gpu.terminator
  }
  return
}

func.func @another_trip_of_branches() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    cf.br ^head(%c0 : index)
  ^head(%i: index):
    %is_mine = arith.cmpi eq, %i, %t : index
    cf.cond_br %is_mine, ^wait, ^latch
  ^wait:
    gpu.barrier
    cf.br ^latch
  ^latch:
    %next = arith.addi %i, %c1 : index
    %again = arith.cmpi ult, %next, %threads : index
    cf.cond_br %again, ^head(%next : index), ^done
  ^done:
    gpu.terminator
  }
  return
}
