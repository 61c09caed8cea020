func.func @emulated_division(%a: i8, %b: i8) -> i8 {
  %quotient = arith.divui %a, %b : i8
  return %quotient : i8
}

func.func @remainder_of_the_least_integer(%a: i32, %b: i32) -> i32 {
  %remainder = arith.remsi %a, %b : i32
  return %remainder : i32
}

func.func @relu(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %positive = arith.maximumf %x, %zero : f32
  return %positive : f32
}

func.func @byte_float() -> f8E5M2 {
  %one = arith.constant 1.0 : f8E5M2
  return %one : f8E5M2
}
