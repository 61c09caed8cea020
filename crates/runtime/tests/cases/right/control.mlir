func.func private @factorial(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  cf.switch %n : i64, [default: ^more, 0: ^done(%one : i64), 1: ^done(%n : i64)]
^done(%result: i64):
  return %result : i64
^more:
  %less = arith.subi %n, %one : i64
  %again = constant @factorial : (i64) -> i64
  %rest = call_indirect %again(%less) : (i64) -> i64
  %product = arith.muli %n, %rest : i64
  cf.br ^done(%product : i64)
}

func.func @recursion() {
  %n = arith.constant 20 : i64
  %x = call @factorial(%n) : (i64) -> i64
  vector.print %x : i64
  return
}

func.func @carried_values_swap() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %c0, %b = %c3) -> (index, index) {
    scf.yield %b, %a : index, index
  }
  vector.print %r#0 : index
  vector.print %r#1 : index
  return
}

func.func @unsigned_loop() {
  %from = arith.constant 100 : i8
  %to = arith.constant 200 : i8
  %step = arith.constant 40 : i8
  scf.for unsigned %i = %from to %to step %step : i8 {
    vector.print %i : i8
  }
  return
}

func.func @parallel_reduction() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %sum = scf.parallel (%i, %j) = (%c0, %c1) to (%c3, %c3) step (%c1, %c1) init (%c3) -> index {
    %term = arith.muli %i, %j : index
    scf.reduce(%term : index) {
    ^bb0(%a: index, %b: index):
      %c = arith.addi %a, %b : index
      scf.reduce.return %c : index
    }
  }
  vector.print %sum : index
  return
}

func.func @affine_nest() {
  affine.for %i = -3 to 4 step 3 {
    %rest = affine.apply affine_map<(i) -> ((i - 1) mod 4 + (i - 1) floordiv 4 * 10 + 20)>(%i)
    affine.if affine_set<(i) : (1 - i >= 0)>(%i) {
      vector.print %rest : index
    }
  }
  return
}

func.func @rounding() {
  %x = arith.constant dense<[1.0009, -1.0009, 70000.0]> : vector<3xf32>
  %down = arith.truncf %x downward : vector<3xf32> to vector<3xf16>
  %inward = arith.truncf %x toward_zero : vector<3xf32> to vector<3xf16>
  vector.print %down : vector<3xf16>
  vector.print %inward : vector<3xf16>
  return
}
