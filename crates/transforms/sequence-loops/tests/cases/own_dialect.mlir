// sequence-parallel-loops
func.func @fill(%m: memref<?xindex>, %n: index) {
  "toy.each"(%n) ({
  ^bb0(%i: index):
    memref.store %i, %m[%i] : memref<?xindex>
    "toy.end"() : () -> ()
  }) : (index) -> ()
  return
}
