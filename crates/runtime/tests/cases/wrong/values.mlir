!row = memref<8xindex>
!tile = memref<8xindex, #gpu.address_space<workgroup>>

func.func private @zeros() -> !row {
  %c0 = arith.constant 0 : index
  %row = gpu.alloc () : !row
  gpu.memset %row, %c0 : !row, index
  return %row : !row
}

func.func @unwritten_branch() {
  %cell = memref.alloca() : memref<index>
  %junk = memref.load %cell[] : memref<index>
  %is_same = arith.cmpi eq, %junk, %junk : index
  scf.if %is_same {
  }
  return
}

func.func @unwritten_address() {
  %out = call @zeros() : () -> !row
  %cell = memref.alloca() : memref<index>
  %junk = memref.load %cell[] : memref<index>
  %x = memref.load %out[%junk] : !row
  return
}

func.func @unwritten_through_memory() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 1 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %cell = memref.alloca() : memref<index>
    %junk = memref.load %cell[] : memref<index>
    memref.store %junk, %out[%t] : !row
    gpu.terminator
  }
  %x = memref.load %out[%c0] : !row
  vector.print %x : index
  return
}

func.func @poison_bound() {
  %c1 = arith.constant 1 : index
  %end = ub.poison : index
  scf.for %i = %c1 to %end step %c1 {
  }
  return
}

func.func @shift_by_the_width() {
  %n = arith.constant 8 : i8
  %shifted = arith.shli %n, %n : i8
  vector.print %shifted : i8
  return
}

func.func @broken_promise() {
  %n = arith.constant 100 : i8
  %sum = arith.addi %n, %n overflow<nsw> : i8
  vector.print %sum : i8
  return
}

func.func @inexact() {
  %n = arith.constant 7 : i8
  %two = arith.constant 2 : i8
  %half = arith.divui %n, %two exact : i8
  vector.print %half : i8
  return
}

func.func @float_out_of_range() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %large = arith.constant 3.0e9 : f32
    %n = arith.fptosi %large : f32 to i32
    %wide = arith.index_cast %n : i32 to index
    memref.store %wide, %out[%t] : !row
    gpu.terminator
  }
  return
}

func.func @nan_in_spite_of_a_flag() {
  %zero = arith.constant 0.0 : f32
  %nan = arith.divf %zero, %zero fastmath<nnan> : f32
  vector.print %nan : f32
  return
}

func.func @quotient_overflows() {
  %least = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  %q = arith.divsi %least, %minus : i8
  return
}

func.func @lane_outside_a_vector() {
  %c4 = arith.constant 4 : index
  %v = vector.step : vector<4xindex>
  %x = vector.extract %v[%c4] : index from vector<4xindex>
  vector.print %x : index
  return
}

func.func @lane_without_a_source() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %one = arith.constant 1 : i32
    %four = arith.constant 4 : i32
    %x, %valid = gpu.shuffle down %one, %four, %four : i32
    gpu.printf "%d", %x : i32
    gpu.terminator
  }
  return
}

func.func @step_of_zero() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c0 {
  }
  return
}

func.func @product_beyond_32_bits() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %large = arith.constant 2000000000 : index
    %scaled = arith.muli %threads, %large : index
    %back = arith.divui %scaled, %large : index
    memref.store %t, %out[%back] : !row
    gpu.terminator
  }
  return
}

func.func @minus_one_as_unsigned() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %out = call @zeros() : () -> !row
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %minus = arith.subi %c0, %c1 : index
    %half = arith.divui %minus, %threads : index
    memref.store %half, %out[%t] : !row
    gpu.terminator
  }
  return
}

func.func @bound_beyond_32_bits() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %large = arith.constant 2000000000 : index
    %end = arith.addi %large, %large : index
    scf.for %i = %c0 to %end step %large {
    }
    gpu.terminator
  }
  return
}

func.func @wrong_conversion() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %half = arith.constant 0.5 : f32
    gpu.printf "%d", %half : f32
    gpu.terminator
  }
  return
}
