func.func @f(%x: f32) {
  tensor.from_elements %x : tensor<2xf32>
  return
}

func.func @f(%t: tensor<4xf32>) {
  tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}
