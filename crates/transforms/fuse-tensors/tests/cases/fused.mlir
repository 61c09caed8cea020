// generalize-tensor-ops, fuse-tensors
// The two reshapes cancel.
func.func @chain(%a: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  %negated = arith.negf %flat : tensor<24xf32>
  %b = tensor.expand_shape %negated [[0, 1]] output_shape [4, 6]
      : tensor<24xf32> into tensor<4x6xf32>
  return %b : tensor<4x6xf32>
}

func.func @epilogue(%a: tensor<64x64xf32>) -> tensor<64x64xf32> {
  %zeros = arith.constant dense<0.0> : tensor<64x64xf32>
  %product = linalg.matmul ins(%a, %a : tensor<64x64xf32>, tensor<64x64xf32>)
      outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  %b = arith.maximumf %product, %zeros : tensor<64x64xf32>
  return %b : tensor<64x64xf32>
}

func.func @siblings(%a: tensor<64xf32>) -> (tensor<64xf32>, tensor<64xf32>) {
  %sines = math.sin %a : tensor<64xf32>
  %cosines = math.cos %a : tensor<64xf32>
  return %sines, %cosines : tensor<64xf32>, tensor<64xf32>
}
