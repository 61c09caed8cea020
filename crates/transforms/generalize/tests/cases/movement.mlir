// generalize-tensor-ops
func.func @slice(%a: tensor<8x9xf32>) -> tensor<3xf32> {
  %b = tensor.extract_slice %a[2, 1] [1, 3] [1, 2] : tensor<8x9xf32> to tensor<3xf32>
  return %b : tensor<3xf32>
}

func.func @collapse(%a: tensor<2x3xf32>) -> tensor<6xf32> {
  %b = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  return %b : tensor<6xf32>
}

// Only the end that has padding needs a test.
func.func @pad(%a: tensor<4xf32>, %x: f32) -> tensor<6xf32> {
  %b = tensor.pad %a low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %b : tensor<6xf32>
}
