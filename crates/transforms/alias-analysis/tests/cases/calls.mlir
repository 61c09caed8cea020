// answer
!m = memref<f32>
// A public function may get one buffer twice, unless it says otherwise.
func.func @public(%a: !m, %b: !m, %promised: !m {llvm.noalias}) {
  %own = memref.alloc() : !m
  toy.ask %a, %b, %promised, %own : !m, !m, !m, !m
  func.call @private(%own, %own, %a) : (!m, !m, !m) -> ()
  return
}
func.func private @private(%a: !m, %b: !m, %c: !m) {
  toy.ask %a, %b, %c : !m, !m, !m
  return
}
