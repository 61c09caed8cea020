// sequence-parallel-loops
func.func @unchanged(%t: tensor<8xf32>) {
  %same = scf.forall (%i) in (8) shared_outs(%shared = %t) -> tensor<8xf32> {
  }
  return
}
