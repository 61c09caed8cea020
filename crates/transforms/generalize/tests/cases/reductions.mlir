// generalize-tensor-ops
// A sum may take any order, and one of f16 is computed in f32.
func.func @sum(%a: tensor<100xf16>, %start: tensor<f16>) -> tensor<f16> {
  %sum = linalg.reduce { arith.addf } ins(%a : tensor<100xf16>) outs(%start : tensor<f16>)
      dimensions = [0]
  return %sum : tensor<f16>
}

// Any other update keeps its order.
func.func @quotient(%a: tensor<100xf32>, %start: tensor<f32>) -> tensor<f32> {
  %quotient = linalg.reduce { arith.divf } ins(%a : tensor<100xf32>) outs(%start : tensor<f32>)
      dimensions = [0]
  return %quotient : tensor<f32>
}
