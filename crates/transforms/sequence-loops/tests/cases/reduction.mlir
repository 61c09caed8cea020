// sequence-parallel-loops
func.func @sum(%m: memref<?x?xf32>, %zero: index, %n: index, %one: index, %start: f32) -> f32 {
  %total = scf.parallel (%i, %j) = (%zero, %zero) to (%n, %n) step (%one, %one)
      init (%start) -> f32 {
    %x = memref.load %m[%i, %j] : memref<?x?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%lhs: f32, %rhs: f32):
      %both = arith.addf %lhs, %rhs : f32
      scf.reduce.return %both : f32
    }
  }
  return %total : f32
}
