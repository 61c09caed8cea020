func.func @branches(%flag: i32, %done: i1, %start: index) -> index {
  cf.switch %flag : i32, [default: ^loop(%start : index), 7: ^exit]
^loop(%i: index):
  cf.cond_br %done, ^latch, ^loop(%i : index)
^latch:
  cf.br ^exit
^exit:
  return %start : index
}
