// lower-affine
func.func @sum(%m: memref<?xf32>, %n: index, %start: f32) -> f32 {
  %total = affine.for %i = 0 to min affine_map<()[n] -> (n, 64)>()[%n] step 2
      iter_args(%sum = %start) -> f32 {
    %x = affine.load %m[%i + 1] : memref<?xf32>
    %next = arith.addf %sum, %x : f32
    affine.yield %next : f32
  }
  return %total : f32
}
func.func @guard(%m: memref<8x8xf32>, %i: index, %j: index) {
  affine.if affine_set<(i, j) : (i - 2 >= 0, j == 0)>(%i, %j) {
    %row = affine.vector_load %m[%i, %j] : memref<8x8xf32>, vector<4xf32>
    affine.vector_store %row, %m[%j, 4] : memref<8x8xf32>, vector<4xf32>
  }
  return
}
