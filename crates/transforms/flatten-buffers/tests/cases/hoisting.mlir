// hoist-allocations
// An allocation that a branch passes on must stay.
func.func @f(%first: memref<f32>) {
  cf.br ^loop(%first : memref<f32>)
^loop(%carried: memref<f32>):
  %local = memref.alloca() : memref<i32>
  %passed = memref.alloca() : memref<f32>
  cf.br ^loop(%passed : memref<f32>)
}
