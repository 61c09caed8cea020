// emulate
func.func @add(%a: f16, %b: f16) -> f16 {
  %sum = arith.addf %a, %b : f16
  return %sum : f16
}
