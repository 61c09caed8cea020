// answer
!m = memref<f32>
// With the interfaces, nothing escapes, so no buffer can be the one that is given.
func.func @declared(%given: !m, %n: index) {
  %whole = memref.alloc() : !m
  "toy.clear"(%whole) : (!m) -> ()
  %part = "toy.part"(%whole, %given) : (!m, !m) -> !m
  %end = "toy.repeat"(%n, %part) ({
  ^bb0(%carried: !m):
    "toy.next"(%carried) : (!m) -> ()
  }) : (index, !m) -> !m
  toy.ask %end, %given : !m, !m
  toy.ask %end, %whole : !m, !m
  return
}
func.func @undeclared(%given: !m) {
  %own = memref.alloc() : !m
  "other.clear"(%own) : (!m) -> ()
  toy.ask %own, %given : !m, !m
  return
}
