func.func @diamond(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^join(%r: i32):
  "test.barrier"() : () -> ()
  return %r : i32
^right:
  cf.br ^join(%x : i32)
^left:
  %twice = arith.addi %x, %x : i32
  cf.br ^join(%twice : i32)
^unreachable:
  cf.br ^join(%x : i32)
}

func.func @early_return(%c: i1) {
  cf.cond_br %c, ^work, ^leave
^leave:
  return
^work:
  "test.work"() : () -> ()
  return
}

func.func @either_or(%a: i1) {
  cf.cond_br %a, ^shared, ^second
^second:
  %b = "test.ask"() : () -> i1
  cf.cond_br %b, ^shared, ^end
^shared:
  "test.work"() : () -> ()
  cf.br ^end
^end:
  return
}

func.func @falling_through(%x: i8) {
  cf.switch %x : i8, [default: ^end, -1: ^first, 2: ^second]
^first:
  "test.first"() : () -> ()
  cf.br ^second
^second:
  "test.second"() : () -> ()
  cf.br ^end
^end:
  return
}

func.func @wide_keys(%x: i64) {
  cf.switch %x : i64, [default: ^never, 1: ^work, 4294967297: ^work]
^never:
  ub.unreachable
^work:
  "test.work"() : () -> ()
  return
}

func.func @in_a_region(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^first, ^second
  ^first:
    scf.yield %x : i32
  ^second:
    scf.yield %y : i32
  }
  return %r : i32
}
