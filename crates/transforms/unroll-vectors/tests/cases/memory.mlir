// unroll-vectors, canonicalize
// A lane that may be out of bounds or masked off is accessed under a test.
func.func @read(%m: memref<?xf32>, %i: index, %padding: f32) -> vector<2xf32> {
  %v = vector.transfer_read %m[%i], %padding : memref<?xf32>, vector<2xf32>
  return %v : vector<2xf32>
}
func.func @write(%m: memref<?xf32>, %i: index, %mask: vector<2xi1>, %v: vector<2xf32>) {
  vector.maskedstore %m[%i], %mask, %v : memref<?xf32>, vector<2xi1>, vector<2xf32>
  return
}
