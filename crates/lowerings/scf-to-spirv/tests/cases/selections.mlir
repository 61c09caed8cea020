func.func @switch(%selector: index, %a: i32, %b: i32) -> i32 {
  %r = scf.index_switch %selector -> i32
  case -1 {
    scf.yield %a : i32
  }
  default {
    %inner = scf.execute_region -> i32 {
      scf.yield %b : i32
    }
    scf.yield %inner : i32
  }
  return %r : i32
}

// The target has no f64, so this op stays as it is, whole.
func.func @declined(%c: i1) {
  %r = scf.if %c -> f64 {
    %a = "test.value"() : () -> f64
    scf.yield %a : f64
  } else {
    %b = "test.value"() : () -> f64
    scf.yield %b : f64
  }
  return
}
