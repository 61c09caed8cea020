// answer
!m = memref<f32>
// The first two change places, and the third stays apart.
func.func @swap(%n: index) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  %end:3 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b, %z = %c) -> (!m, !m, !m) {
    scf.yield %y, %x, %z : !m, !m, !m
  }
  toy.ask %a, %end#1, %end#2 : !m, !m, !m
  return
}
func.func @while(%again: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  %end = scf.while (%x = %a) : (!m) -> !m {
    scf.condition(%again) %x : !m
  } do {
  ^bb0(%y: !m):
    scf.yield %b : !m
  }
  toy.ask %end, %b, %c : !m, !m, !m
  return
}
