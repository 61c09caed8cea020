func.func @while(%n: i32, %step: i32) -> i32 {
  cf.br ^test(%step : i32)
^test(%i: i32):
  %more = arith.cmpi slt, %i, %n : i32
  cf.cond_br %more, ^body, ^end
^body:
  %next = arith.addi %i, %step : i32
  cf.br ^test(%next : i32)
^end:
  "test.barrier"() : () -> ()
  return %i : i32
}

func.func @do_while(%n: i32, %step: i32) -> i32 {
  cf.br ^body(%step : i32)
^body(%i: i32):
  %next = arith.addi %i, %step : i32
  %more = arith.cmpi slt, %next, %n : i32
  cf.cond_br %more, ^body(%next : i32), ^end(%i : i32)
^end(%last: i32):
  return %last : i32
}

func.func @search(%missing: i32) -> i32 {
  cf.br ^test
^test:
  %more = "test.more"() : () -> i1
  cf.cond_br %more, ^probe, ^fail
^probe:
  %found, %item = "test.probe"() : () -> (i1, i32)
  cf.cond_br %found, ^succeed, ^step
^step:
  "test.step"() : () -> ()
  cf.br ^test
^succeed:
  "test.report"(%item) : (i32) -> ()
  return %item : i32
^fail:
  return %missing : i32
}

func.func @endless() -> i32 {
  cf.br ^again
^again:
  "test.work"() : () -> ()
  cf.br ^again
}

func.func @irreducible(%c: i1) {
  cf.cond_br %c, ^ping, ^pong
^ping:
  "test.ping"() : () -> ()
  cf.br ^pong
^pong:
  %more = "test.pong"() : () -> i1
  cf.cond_br %more, ^ping, ^end
^end:
  return
}
