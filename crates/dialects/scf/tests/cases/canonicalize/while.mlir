func.func @never_repeats(%x: f32) -> f32 {
  %false = arith.constant false
  %a = scf.while (%p = %x) : (f32) -> f32 {
    %q = "test.before"(%p) : (f32) -> f32
    scf.condition(%false) %q : f32
  } do {
  ^bb0(%p: f32):
    %q = "test.after"(%p) : (f32) -> f32
    scf.yield %q : f32
  }
  return %a : f32
}

func.func @always_repeats_and_stays() {
  %true = arith.constant true
  scf.while : () -> () {
    scf.condition(%true)
  } do {
    "test.after"() : () -> ()
    scf.yield
  }
  return
}

func.func @needless_values(%x: f32, %y: f32) -> (f32, f32) {
  %a:3 = scf.while (%same = %x, %unused = %y, %changing = %y) : (f32, f32, f32) -> (f32, f32, f32) {
    %c, %q, %r = "test.before"(%same, %changing) : (f32, f32) -> (i1, f32, f32)
    scf.condition(%c) %same, %q, %r : f32, f32, f32
  } do {
  ^bb0(%same: f32, %q: f32, %r: f32):
    scf.yield %same, %q, %q : f32, f32, f32
  }
  return %a#0, %a#1 : f32, f32
}

func.func @swapped_values_stay(%x: f32, %y: f32) -> f32 {
  %a:2 = scf.while (%p = %x, %q = %y) : (f32, f32) -> (f32, f32) {
    %c = "test.before"() : () -> i1
    scf.condition(%c) %q, %p : f32, f32
  } do {
  ^bb0(%p: f32, %q: f32):
    scf.yield %p, %q : f32, f32
  }
  return %a#0 : f32
}

func.func @repeated_results() -> (f32, f32, f32) {
  %a:3 = scf.while : () -> (f32, f32, f32) {
    %c, %p, %q = "test.before"() : () -> (i1, f32, f32)
    scf.condition(%c) %p, %q, %p : f32, f32, f32
  } do {
  ^bb0(%p: f32, %q: f32, %again: f32):
    "test.after"(%again, %q) : (f32, f32) -> ()
    scf.yield
  }
  return %a#2, %a#1, %a#0 : f32, f32, f32
}

func.func @each_needless_value_frees_the_next(%x: i32) -> i32 {
  %r:4 = scf.while (%a = %x, %b = %x, %c = %x, %d = %x) : (i32, i32, i32, i32) -> (i32, i32, i32, i32) {
    %more = "test.more"() : () -> i1
    %square = arith.muli %d, %d : i32
    scf.condition(%more) %a, %b, %c, %square : i32, i32, i32, i32
  } do {
  ^bb0(%p: i32, %q: i32, %s: i32, %t: i32):
    %new = "test.step"() : () -> i32
    scf.yield %x, %p, %new, %s : i32, i32, i32, i32
  }
  return %r#1 : i32
}
