!q8 = !toy.fixed<8>

func.func @square_plus(%x: !q8, %y: !q8) -> !q8 {
  %minus = toy.neg %y : !q8
  %plus = toy.neg %minus : !q8
  %square = toy.mul %x, %x : !q8
  %sum = toy.add %square, %plus : !q8
  return %sum : !q8
}
