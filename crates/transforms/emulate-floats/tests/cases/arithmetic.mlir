// emulate, canonicalize
func.func @add(%a: bf16, %b: bf16) -> bf16 {
  %sum = arith.addf %a, %b : bf16
  return %sum : bf16
}
