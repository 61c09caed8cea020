// unroll-vectors, canonicalize
func.func @add(%a: vector<6xf32>, %b: vector<6xf32>) -> vector<6xf32> {
  %sum = arith.addf %a, %b : vector<6xf32>
  return %sum : vector<6xf32>
}
func.func @transpose(%m: vector<2x2xf32>) -> vector<2x2xf32> {
  %turned = vector.transpose %m, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  return %turned : vector<2x2xf32>
}
// Only integers may be added in another order.
func.func @reduce(%floats: vector<8xf32>, %integers: vector<8xi32>) -> (f32, i32) {
  %x = vector.reduction <add>, %floats : vector<8xf32> into f32
  %y = vector.reduction <add>, %integers : vector<8xi32> into i32
  return %x, %y : f32, i32
}
