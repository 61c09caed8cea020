func.func @proven() {
  %p = arith.constant true
  cf.assert %p, "never"
  return
}

func.func @straight_line(%i: i32) {
  cf.br ^a(%i : i32)
^a(%r: i32):
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @known_condition() {
  %p = arith.constant false
  cf.cond_br %p, ^a, ^b
^a:
  "test.a"() : () -> ()
  return
^b:
  "test.b"() : () -> ()
  return
}

func.func @one_target(%i: i32, %j: i32, %b: i1) {
  cf.cond_br %b, ^a(%i : i32), ^a(%j : i32)
^a(%r: i32):
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @forwarding(%i: i32, %j: i32, %b: i1) {
  cf.cond_br %b, ^a(%i, %j : i32, i32), ^c
^a(%p: i32, %q: i32):
  cf.br ^b(%q : i32)
^c:
  "test.a"() : () -> ()
  cf.br ^a(%j, %i : i32, i32)
^b(%r: i32):
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @endless_loop(%b: i1) {
  cf.cond_br %b, ^a, ^c
^a:
  cf.br ^b
^b:
  cf.br ^a
^c:
  return
}

func.func @tested_twice(%b: i1) {
  cf.cond_br %b, ^a, ^c
^a:
  "test.use"(%b) : (i1) -> ()
  return
^c:
  "test.other"(%b) : (i1) -> ()
  return
}

func.func @known_flag() {
  %p = arith.constant -1 : i8
  cf.switch %p : i8, [default: ^a, 255: ^b]
^a:
  "test.a"() : () -> ()
  return
^b:
  "test.b"() : () -> ()
  return
}

func.func @first_case_wins(%i: i32) {
  cf.switch %i : i32, [default: ^a, 1: ^a, 1: ^b, 2: ^b]
^a:
  "test.a"() : () -> ()
  return
^b:
  "test.b"() : () -> ()
  return
}
