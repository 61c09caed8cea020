func.func @counted(%n: index, %m: i8, %x: f32) -> f32 {
  scf.for %i = %n to %n step %n {
    "test.use"(%i) : (index) -> ()
  } {test.tag}
  scf.for unsigned %i = %m to %m step %m : i8 {
  }
  %a, %b = scf.for %i = %m to %m step %m iter_args(%p = %x, %q = %n) -> (f32, index) : i8 {
    scf.yield {test.tag} %p, %q : f32, index
  }
  scf.for %i = %n to %n step %n {
    scf.yield {test.tag}
  }
  return %a : f32
}

func.func @branches(%c: i1, %n: index, %x: f32) {
  scf.if %c {
  }
  scf.if %c {
  } else {
  } {test.tag}
  %a = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  }
  scf.index_switch %n
  default {
  }
  scf.index_switch %n {test.tag}
  case -3 {
    scf.yield
  }
  default {
  }
  %b:2 = scf.index_switch %n -> f32, i1
  case 7 {
    scf.yield %x, %c : f32, i1
  }
  case 2 {
    scf.yield %a, %c : f32, i1
  }
  default {
    scf.yield %x, %c : f32, i1
  }
  return
}

func.func @regions(%c: i1, %x: f32) {
  scf.execute_region {
    scf.yield
  } {test.tag}
  %a = scf.execute_region -> f32 no_inline {
    cf.cond_br %c, ^early, ^late(%x : f32)
  ^early:
    scf.yield %x : f32
  ^late(%y: f32):
    scf.yield %y : f32
  }
  %b:2 = scf.execute_region -> (f32, i1) {
    scf.yield %x, %c : f32, i1
  }
  return
}

func.func @repeated(%c: i1, %n: index, %x: f32) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  } attributes {test.tag}
  %a:2 = scf.while (%i = %n) : (index) -> (f32, index) {
    scf.condition(%c) {test.tag} %x, %i : f32, index
  } do {
  ^bb0(%y: f32, %j: index):
    scf.yield %j : index
  }
  return
}

func.func @parallel(%n: index, %x: f32) {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
  } {test.tag}
  %a:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %n) -> (f32, index) {
    scf.reduce(%x, %i : f32, index) {
    ^bb0(%p: f32, %q: f32):
      scf.reduce.return %p : f32
    }, {
    ^bb0(%p: index, %q: index):
      scf.reduce.return %q : index
    }
  }
  %b = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%p: f32, %q: f32):
      scf.reduce.return %p : f32
    }
  }
  return
}

func.func @forall(%n: index, %t: tensor<4xf32>) {
  scf.forall (%i, %j) in (%n, 4) {
    "test.use"(%i, %j) : (index, index) -> ()
  } {test.tag}
  scf.forall (%i, %j) = (%n, -1) to (8, %n) step (2, %n) {
    scf.forall.in_parallel {
    }
  }
  scf.forall (%i) = (0) to (8) step (1) {
  }
  %a = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
  }
  %b:2 = scf.forall (%i) = (1) to (4) step (1) shared_outs(%o = %t, %p = %a) -> (tensor<4xf32>, tensor<4xf32>) {
    scf.forall.in_parallel {
    } {test.tag}
  }
  return
}
