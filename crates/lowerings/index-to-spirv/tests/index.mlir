func.func @rounds_down(%a: index, %b: index) -> i1 {
  %quotient = index.floordivs %a, %b
  %bits = index.sizeof
  %is_less = index.cmp slt(%quotient, %bits)
  return %is_less : i1
}
