// The results are stored before the loop too, since it may have no trips.
func.func @carried(%n: i32, %start: f32) -> f32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %start) -> f32 : i32 {
    %y = arith.addf %x, %x : f32
    scf.yield %y : f32
  }
  return %r : f32
}

// Nothing rules out that the last increment overflows.
func.func @any_step(%lower: index, %upper: index, %step: index) {
  scf.for unsigned %i = %lower to %upper step %step {
  }
  return
}

// The mask does.
func.func @masked_bound(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c8 = arith.constant 8 : i32
  %mask = arith.constant 1023 : i32
  %upper = arith.andi %n, %mask : i32
  scf.for %i = %c0 to %upper step %c8 : i32 {
  }
  return
}
