module {
  func.func @tensors(%arg0: index, %arg1: f32, %arg2: tensor<4xf32>) {
    %extracted = tensor.extract %arg2[%arg0] : tensor<4xf32>
    %inserted = tensor.insert %arg1 into %arg2[%arg0] : tensor<4xf32>
    %from_elements = tensor.from_elements %arg1, %arg1 : tensor<2xf32>
    %splat = tensor.splat %arg1[%arg0] : tensor<?xf32>
    %0 = tensor.empty(%arg0) : tensor<?xf32>
    %cast = tensor.cast %arg2 : tensor<4xf32> to tensor<*xf32>
    %dim = tensor.dim %arg2, %arg0 : tensor<4xf32>
    %rank = tensor.rank %arg2 : tensor<4xf32>
    return
  }
}
