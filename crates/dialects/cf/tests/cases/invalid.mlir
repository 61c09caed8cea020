func.func @f(%x: f32) {
  cf.br ^a(%x : f32)
^a(%p: i32):
  return
}

func.func @f(%b: i1) {
  cf.cond_br %b weights([1]), ^a, ^a
^a:
  return
}

func.func @f(%b: i1) {
  cf.cond_br %b weights([0, 0]), ^a, ^a
^a:
  return
}

func.func @f(%x: f32) {
  cf.switch %x : f32, [default: ^a]
^a:
  return
}

func.func @f(%i: i32) {
  cf.switch %i : i32, [1: ^a]
^a:
  return
}

func.func @f(%i: i32) {
  cf.switch %i : i32, [default: ^a, one: ^a]
^a:
  return
}
