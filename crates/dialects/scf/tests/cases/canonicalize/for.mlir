func.func @no_trips(%n: index, %x: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = scf.for %i = %n to %n step %n iter_args(%p = %x) -> f32 {
    %q = "test.step"(%p) : (f32) -> f32
    scf.yield %q : f32
  }
  %b = scf.for %i = %c4 to %c0 step %n iter_args(%p = %x) -> f32 {
    %q = "test.step"(%p) : (f32) -> f32
    scf.yield %q : f32
  }
  return %a, %b : f32, f32
}

func.func @one_trip_whose_increment_overflows(%x: f32) -> f32 {
  %lower = arith.constant 100 : i8
  %upper = arith.constant 127 : i8
  %a = scf.for %i = %lower to %upper step %lower iter_args(%p = %x) -> f32 : i8 {
    %q = "test.step"(%i, %p) : (i8, f32) -> f32
    scf.yield %q : f32
  }
  return %a : f32
}

func.func @only_the_unsigned_loop_stays() {
  %one = arith.constant 1 : i8
  %high = arith.constant -1 : i8
  scf.for %i = %one to %high step %one : i8 {
    "test.signed"() : () -> ()
  }
  scf.for unsigned %i = %one to %high step %one : i8 {
    "test.unsigned"() : () -> ()
  }
  return
}

func.func @stays_when_the_width_of_index_matters() {
  %c0 = arith.constant 0 : index
  %big = arith.constant 4294967296 : index
  scf.for %i = %c0 to %big step %big {
    "test.use"(%i) : (index) -> ()
  }
  return
}

func.func @only_yields_and_only_the_first_is_sure_to_run(%n: index, %x: f32, %y: f32) -> (f32, f32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %a = scf.for %i = %c1 to %c4 step %c1 iter_args(%p = %x) -> f32 {
    scf.yield %y : f32
  }
  %b = scf.for %i = %c1 to %n step %c1 iter_args(%p = %x) -> f32 {
    scf.yield %y : f32
  }
  return %a, %b : f32, f32
}

func.func @needless_values(%n: index, %x: f32, %y: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %b:4 = scf.for %i = %c0 to %n step %n iter_args(%same = %x, %reset = %y, %unused = %x, %used = %x) -> (f32, f32, f32, f32) {
    %next = "test.step"(%same, %reset, %used) : (f32, f32, f32) -> f32
    scf.yield %same, %y, %next, %next : f32, f32, f32, f32
  } {test.tag}
  return %b#0, %b#1 : f32, f32
}

func.func @swapped_values_stay(%m: index, %n: index, %x: f32, %y: f32) -> f32 {
  %a:2 = scf.for %i = %m to %n step %n iter_args(%p = %x, %q = %y) -> (f32, f32) {
    scf.yield %q, %p : f32, f32
  }
  return %a#0 : f32
}

func.func @each_needless_value_frees_the_next(%m: index, %n: index, %x: index) -> (index, index) {
  %dead:3 = scf.for %i = %m to %n step %n iter_args(%p = %x, %q = %x, %r = %x) -> (index, index, index) {
    %product = arith.muli %q, %i : index
    scf.yield %i, %p, %product : index, index, index
  }
  %same:3 = scf.for %i = %m to %n step %n iter_args(%p = %x, %q = %x, %r = %x) -> (index, index, index) {
    scf.yield %x, %p, %q : index, index, index
  }
  return %dead#0, %same#2 : index, index
}
