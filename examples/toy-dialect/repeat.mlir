func.func @times_16(%x: !toy.fixed<8>) -> !toy.fixed<8> {
  %last = toy.repeat 4 from %x : !toy.fixed<8> {
  ^step(%y: !toy.fixed<8>):
    %twice = toy.add %y, %y : !toy.fixed<8>
    toy.yield %twice : !toy.fixed<8>
  }
  return %last : !toy.fixed<8>
}
