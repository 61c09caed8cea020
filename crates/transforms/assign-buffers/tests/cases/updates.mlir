// generalize-tensor-ops, assign-buffers
// The argument is copied. The second update is the last use of the first, and is in place.
func.func @in_place(%a: tensor<8xf32>, %x: f32, %i: index, %j: index) -> tensor<8xf32> {
  %b = tensor.insert %x into %a[%i] : tensor<8xf32>
  %c = tensor.insert %x into %b[%j] : tensor<8xf32>
  return %c : tensor<8xf32>
}

func.func @used_again(%x: f32, %i: index, %j: index) -> (tensor<2xf32>, f32) {
  %a = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %b = arith.negf %a : tensor<2xf32>
  %c = tensor.insert %x into %b[%i] : tensor<2xf32>
  %d = tensor.insert %x into %c[%i] : tensor<2xf32>
  %old = tensor.extract %c[%j] : tensor<2xf32>
  return %d, %old : tensor<2xf32>, f32
}

// The producer writes straight into the slice.
func.func @slice(%a: tensor<8xf32>, %part: tensor<4xf32>) -> tensor<8xf32> {
  %negated = arith.negf %part : tensor<4xf32>
  %b = tensor.insert_slice %negated into %a[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %b : tensor<8xf32>
}
