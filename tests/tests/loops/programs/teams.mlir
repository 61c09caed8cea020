!m = memref<?x?xi32>

// Each inner loop overwrites what the code before it has read.
func.func @subtract_first(%a: !m, %n: index) {
  scf.forall (%i) in (%n) {
    %c0 = arith.constant 0 : index
    %first = memref.load %a[%i, %c0] : !m
    scf.forall (%j) in (%n) {
      %x = memref.load %a[%i, %j] : !m
      %y = arith.subi %x, %first : i32
      memref.store %y, %a[%i, %j] : !m
    }
    memref.store %first, %a[%i, %c0] : !m
  }
  return
}

// An atomic update runs once, and all threads see its result.
func.func @leader_results(%a: !m, %tickets: memref<?xi32>, %n: index) {
  %one = arith.constant 1 : i32
  scf.forall (%i) in (%n) {
    %ticket = memref.atomic_rmw addi %one, %tickets[%i] : (i32, memref<?xi32>) -> i32
    scf.forall (%j) in (%n) {
      memref.store %ticket, %a[%i, %j] : !m
    }
  }
  return
}

// The number of rounds and the branch differ from row to row.
func.func @control_around(%a: !m, %sums: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %rounds = arith.remui %i, %c3 : index
    %total = scf.for %round = %c0 to %rounds step %c1 iter_args(%before = %zero) -> i32 {
      %sum = scf.parallel (%j) = (%c0) to (%n) step (%c1) init (%before) -> i32 {
        %x = memref.load %a[%i, %j] : !m
        scf.reduce(%x : i32) {
        ^bb0(%p: i32, %q: i32):
          %both = arith.addi %p, %q : i32
          scf.reduce.return %both : i32
        }
      }
      %is_positive = arith.cmpi sgt, %sum, %zero : i32
      scf.if %is_positive {
        scf.parallel (%j) = (%c0) to (%i) step (%c1) {
          memref.store %sum, %a[%i, %j] : !m
        }
      } else {
        memref.store %sum, %a[%i, %i] : !m
      }
      scf.yield %sum : i32
    }
    memref.store %total, %sums[%i] : memref<?xi32>
  }
  return
}

// The bounds of a row come from memory, as in a sparse matrix.
func.func @ragged(%a: !m, %lengths: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %length = memref.load %lengths[%i] : memref<?xi32>
    %wanted = arith.index_cast %length : i32 to index
    %end = arith.minsi %wanted, %n : index
    %sum = scf.parallel (%j) = (%c0) to (%end) step (%c1) init (%one) -> i32 {
      %x = memref.load %a[%i, %j] : !m
      scf.reduce(%x : i32) {
      ^bb0(%p: i32, %q: i32):
        %is_greater = arith.cmpi sgt, %p, %q : i32
        %both = arith.select %is_greater, %p, %q : i32
        scf.reduce.return %both : i32
      }
    }
    memref.store %sum, %lengths[%i] : memref<?xi32>
  }
  return
}

func.func @product(%a: !m, %b: memref<?x3xi32>, %c: memref<?x3xi32>, %n: index) {
  affine.parallel (%i, %j) = (0, 0) to (symbol(%n), 3) {
    %sum = affine.parallel (%k) = (0) to (symbol(%n)) reduce ("addi") -> i32 {
      %x = affine.load %a[%i, %k] : !m
      %y = affine.load %b[%k, %j] : memref<?x3xi32>
      %xy = arith.muli %x, %y : i32
      affine.yield %xy : i32
    }
    affine.store %sum, %c[%i, %j] : memref<?x3xi32>
  }
  return
}

// The threads go round together, with a private variable and a switch between the shared loops.
func.func @while_and_scopes(%a: !m, %n: index) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  scf.forall (%i) in (%n) {
    memref.alloca_scope {
      %rounds = memref.alloca() : memref<i32>
      memref.store %zero, %rounds[] : memref<i32>
      scf.while : () -> () {
        %goes_on = affine.parallel (%j) = (0) to (symbol(%n)) reduce ("ori") -> i1 {
          %x = memref.load %a[%i, %j] : !m
          %is_positive = arith.cmpi sgt, %x, %zero : i32
          affine.yield %is_positive : i1
        }
        scf.condition(%goes_on)
      } do {
        %done = memref.generic_atomic_rmw %rounds[] : memref<i32> {
        ^bb0(%old: i32):
          %new = arith.addi %old, %three : i32
          memref.atomic_yield %new : i32
        }
        %case = arith.index_cast %done : i32 to index
        scf.index_switch %case
        case 3 {
          memref.store %zero, %a[%i, %c0] : !m
          scf.yield
        }
        default {
          scf.forall (%j) in (%n) {
            %x = memref.load %a[%i, %j] : !m
            %y = arith.subi %x, %three : i32
            memref.store %y, %a[%i, %j] : !m
          }
        }
        scf.yield
      }
    }
  }
  return
}
