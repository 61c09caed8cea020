// A bound that is no integer.
func.func @f(%x: f32) {
  "scf.for"(%x, %x, %x) ({
  ^bb0(%i: f32):
    scf.yield
  }) : (f32, f32, f32) -> ()
  return
}
// -----
// Bounds of two types.
func.func @f(%c: i1, %n: index) {
  "scf.for"(%n, %c, %n) ({
  ^bb0(%i: index):
    scf.yield
  }) : (index, i1, index) -> ()
  return
}
// -----
// A loop without a block.
func.func @f(%n: index) {
  "scf.for"(%n, %n, %n) ({}) : (index, index, index) -> ()
  return
}
// -----
// A loop with two blocks.
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    scf.yield
  ^next:
    scf.yield
  }
  return
}
// -----
// A loop without a counter.
func.func @f(%n: index) {
  "scf.for"(%n, %n, %n) ({
    scf.yield
  }) : (index, index, index) -> ()
  return
}
// -----
// A loop with an initial value but no result.
func.func @f(%n: index, %x: f32) {
  "scf.for"(%n, %n, %n, %x) ({
  ^bb0(%i: index, %p: f32):
    scf.yield %p : f32
  }) : (index, index, index, f32) -> ()
  return
}
// -----
// Fewer initial values than types.
func.func @f(%n: index, %x: f32) {
  %r:2 = scf.for %i = %n to %n step %n
      iter_args(%p = %x) -> (f32, f32) {
    scf.yield %p, %p : f32, f32
  }
  return
}
// -----
// More initial values than types.
func.func @f(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n
      iter_args(%p = %x, %q = %x) -> (f32) {
    scf.yield %p : f32
  }
  return
}
// -----
// A loop that yields another type.
func.func @f(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%p = %x) -> f32 {
    scf.yield %i : index
  }
  return
}
// -----
// A loop that yields without results.
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    scf.yield %i : index
  }
  return
}
// -----
// A loop that yields nothing for its result.
func.func @f(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%p = %x) -> f32 {
  }
  return
}
// -----
// A loop that ends with another terminator.
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    func.return
  }
  return
}
// -----
// A branch without a first block.
func.func @f(%c: i1) {
  "scf.if"(%c) ({}, {}) : (i1) -> ()
  return
}
// -----
// A branch with results but no else.
func.func @f(%c: i1, %x: f32) {
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  }
  return
}
// -----
// An else that yields another type.
func.func @f(%c: i1, %n: index, %x: f32) {
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %n : index
  }
  return
}
// -----
// A branch with arguments.
func.func @f(%c: i1) {
  "scf.if"(%c) ({
  ^bb0(%p: f32):
    scf.yield
  }, {}) : (i1) -> ()
  return
}
// -----
// A case without a region.
func.func @f(%n: index) {
  "scf.index_switch"(%n) <{cases = array<i64: 4>}> ({
    scf.yield
  }) : (index) -> ()
  return
}
// -----
// A case twice.
func.func @f(%n: index) {
  scf.index_switch %n
  case 4 { scf.yield }
  case 1 { scf.yield }
  case 4 { scf.yield }
  default { scf.yield }
  return
}
// -----
// A case without a block.
func.func @f(%n: index) {
  "scf.index_switch"(%n) <{cases = array<i64: 4>}> ({
    scf.yield
  }, {}) : (index) -> ()
  return
}
// -----
// A case that yields too much.
func.func @f(%n: index, %x: f32) {
  scf.index_switch %n
  case 4 {
    scf.yield %x : f32
  }
  default {
  }
  return
}
// -----
// A case that ends with another terminator.
func.func @f(%n: index) {
  "scf.index_switch"(%n) <{cases = array<i64>}> ({
    "test.end"() : () -> ()
  }) : (index) -> ()
  return
}
// -----
// A region without a block.
func.func @f() {
  "scf.execute_region"() ({}) : () -> ()
  return
}
// -----
// A region whose second block yields another type.
func.func @f(%n: index) {
  %r = scf.execute_region -> f32 {
    cf.br ^next
  ^next:
    scf.yield %n : index
  }
  return
}
// -----
// A yield outside the dialect.
func.func @f() {
  "test.region"() ({
    scf.yield
  }) : () -> ()
  return
}
// -----
// A condition outside a loop.
func.func @f(%c: i1) {
  scf.execute_region {
    scf.condition(%c)
  }
  return
}
// -----
// A first region without a block.
func.func @f() {
  scf.while : () -> () {
  } do {
    scf.yield
  }
  return
}
// -----
// A second region without a block.
func.func @f(%c: i1) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
  }
  return
}
// -----
// A first region that yields.
func.func @f() {
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  return
}
// -----
// A second region with a condition.
func.func @f(%c: i1) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.condition(%c)
  }
  return
}
// -----
// A first region without its argument.
func.func @f(%c: i1, %x: f32) {
  "scf.while"(%x) ({
    scf.condition(%c)
  }, {
    scf.yield %x : f32
  }) : (f32) -> ()
  return
}
// -----
// A second region with another argument.
func.func @f(%c: i1, %x: f32) {
  %r = scf.while : () -> f32 {
    scf.condition(%c) %x : f32
  } do {
  ^bb0(%p: i1):
    scf.yield
  }
  return
}
// -----
// A condition that passes another type.
func.func @f(%c: i1, %n: index) {
  %r = scf.while : () -> f32 {
    scf.condition(%c) %n : index
  } do {
  ^bb0(%p: f32):
    scf.yield
  }
  return
}
// -----
// A second region that yields another type.
func.func @f(%c: i1, %n: index, %x: f32) {
  scf.while (%p = %x) : (f32) -> () {
    scf.condition(%c)
  } do {
    scf.yield %n : index
  }
  return
}
// -----
// A parallel loop without dimensions.
func.func @f() {
  scf.parallel () = () to () step () {
  }
  return
}
// -----
// A parallel loop that lacks a bound.
func.func @f(%n: index) {
  "scf.parallel"(%n, %n) <{operandSegmentSizes = array<i32: 1, 0, 1, 0>}> ({
  ^bb0(%i: index):
    scf.reduce
  }) : (index, index) -> ()
  return
}
// -----
// A parallel loop with a step of zero.
func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  scf.parallel (%i) = (%n) to (%n) step (%zero) {
  }
  return
}
// -----
// A parallel loop with another counter.
func.func @f(%n: index) {
  "scf.parallel"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
  ^bb0(%i: f32):
    scf.reduce
  }) : (index, index, index) -> ()
  return
}
// -----
// A parallel loop with a result but no initial value.
func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%p: f32, %q: f32):
      scf.reduce.return %p : f32
    }
  }
  return
}
// -----
// A parallel loop that yields.
func.func @f(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.yield
  }
  return
}
// -----
// A parallel loop that reduces nothing.
func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
  }
  return
}
// -----
// A reduction of another type.
func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%n : index) {
    ^bb0(%p: index, %q: index):
      scf.reduce.return %p : index
    }
  }
  return
}
// -----
// A reduction without a region.
func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32)
  }
  return
}
// -----
// A reduction without a block.
func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    }
  }
  return
}
// -----
// A reduction with one argument.
func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%p: f32):
      scf.reduce.return %p : f32
    }
  }
  return
}
// -----
// A reduction that doesn't return.
func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%p: f32, %q: f32):
      "test.end"() : () -> ()
    }
  }
  return
}
// -----
// A reduction that returns another type.
func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%p: f32, %q: f32):
      scf.reduce.return %n : index
    }
  }
  return
}
// -----
// A reduction outside a loop.
func.func @f() {
  scf.execute_region {
    scf.reduce
  }
  return
}
// -----
// A return outside a reduction.
func.func @f(%x: f32) {
  scf.execute_region {
    scf.reduce.return %x : f32
  }
  return
}
// -----
// A forall with more counters than bounds.
func.func @f() {
  scf.forall (%i, %j) in (4) {
  }
  return
}
// -----
// A forall with more steps than bounds.
func.func @f() {
  scf.forall (%i) = (0) to (4) step (1, 1) {
  }
  return
}
// -----
// A forall that shares no tensor.
func.func @f(%x: f32) {
  %r = scf.forall (%i) in (4) shared_outs(%o = %x) -> f32 {
  }
  return
}
// -----
// A forall with more results than outputs.
func.func @f(%t: tensor<4xf32>) {
  %r:2 = scf.forall (%i) in (4)
      shared_outs(%o = %t) -> (tensor<4xf32>, tensor<4xf32>) {
  }
  return
}
// -----
// A forall with a mapping for no dimension.
func.func @f() {
  scf.forall (%i) in (4) {
  } {mapping = [1, 2]}
  return
}
// -----
// A forall that lacks a dynamic bound.
func.func @f() {
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>,
      staticUpperBound = array<i64: -9223372036854775808>, staticStep = array<i64: 1>}> ({
  ^bb0(%i: index):
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}
// -----
// A forall that lacks a result.
func.func @f(%t: tensor<4xf32>) {
  "scf.forall"(%t) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>,
      staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
  ^bb0(%i: index, %o: tensor<4xf32>):
    scf.forall.in_parallel {}
  }) : (tensor<4xf32>) -> ()
  return
}
// -----
// A forall that yields.
func.func @f() {
  scf.forall (%i) in (4) {
    scf.yield
  }
  return
}
// -----
// An op that combines nothing.
func.func @f() {
  scf.forall (%i) in (4) {
    scf.forall.in_parallel {
      %one = arith.constant 1 : index
    }
  }
  return
}
// -----
// A combination outside a forall.
func.func @f() {
  scf.execute_region {
    scf.forall.in_parallel {}
  }
  return
}
// -----
// A loop with empty blocks.
func.func @f() {
  scf.while : () -> () {
  ^bb0:
  } do {
  ^bb0:
  }
  return
}
// -----
// A first region whose last op is no terminator.
func.func @f() {
  scf.while : () -> () {
    %one = arith.constant 1 : index
  } do {
    scf.yield
  }
  return
}
// -----
// A carried value that is used as another type.
func.func @f(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%p = %x) -> f32 {
    %sum = arith.addi %p, %p : i32
    scf.yield %p : f32
  }
  return
}
// -----
// An initial value of another type.
func.func @f(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n
      iter_args(%p = %x) -> i32 {
    scf.yield %p : i32
  }
  return
}
// -----
// A bound that is never defined.
func.func @f(%n: index) {
  scf.for %i = %n to %m step %n {
  }
  return
}
// -----
// A case whose last op is no terminator.
func.func @f(%n: index) {
  "scf.index_switch"(%n) <{cases = array<i64>}> ({
    %one = arith.constant 1 : index
  }) : (index) -> ()
  return
}
// -----
// A case that returns.
func.func @f(%n: index) {
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({
    scf.yield
  }, {
    func.return
  }) : (index) -> ()
  return
}
// -----
// A reduction with more values than regions.
func.func @f(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.reduce(%n : index)
  }
  return
}
// -----
// A forall with fewer steps than bounds.
func.func @f() {
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>,
      staticUpperBound = array<i64: 4>, staticStep = array<i64>}> ({
  ^bb0(%i: index):
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}
// -----
// A forall with another terminator.
func.func @f() {
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>,
      staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
  ^bb0(%i: index):
    "test.end"() : () -> ()
  }) : () -> ()
  return
}
