// Four million steps of nine ops each.
func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %steps = arith.constant 4000000 : i64
  %last = scf.for %i = %c0 to %steps step %c1 iter_args(%n = %c3) -> i64 : i64 {
    %half = arith.shrui %n, %c1 : i64
    %triple = arith.muli %n, %c3 : i64
    %up = arith.addi %triple, %c1 : i64
    %low = arith.andi %n, %c1 : i64
    %is_even = arith.cmpi eq, %low, %c0 : i64
    %next = arith.select %is_even, %half, %up : i64
    %has_ended = arith.cmpi eq, %n, %c1 : i64
    %fresh = arith.ori %i, %c3 : i64
    %kept = arith.select %has_ended, %fresh, %next : i64
    scf.yield %kept : i64
  }
  vector.print %last : i64
  return
}
