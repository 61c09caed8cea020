// sequence-parallel-loops
func.func @fill(%m: memref<?x8xindex>, %n: index) {
  scf.forall (%i, %j) = (1, 0) to (%n, 8) step (1, 2) {
    memref.store %i, %m[%i, %j] : memref<?x8xindex>
  }
  return
}
