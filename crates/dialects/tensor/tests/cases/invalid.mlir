func.func @f(%x: f32) {
  tensor.from_elements %x : tensor<2xf32>
  return
}

func.func @f(%t: tensor<4xf32>) {
  tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

func.func @f(%v: tensor<4xf32>) {
  tensor.extract_slice %v[2] [3] [1] : tensor<4xf32> to tensor<3xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>) {
  tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>, %i: tensor<4xi32>) {
  tensor.insert_slice %i into %a[0, 0] [1, 4] [1, 1] : tensor<4xi32> into tensor<4x4xf32>
  return
}

func.func @f(%v: tensor<4xf32>) {
  tensor.parallel_insert_slice %v into %v[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>) {
  tensor.collapse_shape %a [[0, 1]] : tensor<4x4xf32> into tensor<5xf32>
  return
}

func.func @f(%v: tensor<4xf32>) {
  tensor.expand_shape %v [[0, 1]] output_shape [4, 1] : tensor<4xf32> into tensor<2x2xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  tensor.reshape %v(%i) : (tensor<4xf32>, tensor<4xi32>) -> tensor<2x2xf32>
  return
}

func.func @f(%v: tensor<4xf32>) {
  tensor.bitcast %v : tensor<4xf32> to tensor<4xi16>
  return
}

func.func @f(%v: tensor<4xf32>, %x: f32) {
  tensor.pad %v low[1] high[1] {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<5xf32>
  return
}

func.func @f(%x: f32) {
  tensor.generate {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<4x4xf32>
  return
}

func.func @f(%x: f32) {
  tensor.generate {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<4xi32>
  return
}

func.func @f(%v: tensor<4xf32>) {
  tensor.concat dim(0) %v, %v : (tensor<4xf32>, tensor<4xf32>) -> tensor<5xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>, %p: tensor<2x2xf32>) {
  tensor.concat dim(0) %a, %p : (tensor<4x4xf32>, tensor<2x2xf32>) -> tensor<?x?xf32>
  return
}

func.func @f(%v: tensor<4xf32>) {
  tensor.concat dim(1) %v : (tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>, %k: tensor<2x1xindex>) {
  tensor.gather %a[%k] gather_dims([0, 1]) : (tensor<4x4xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>, %k: tensor<2x1xindex>) {
  tensor.gather %a[%k] gather_dims([0]) : (tensor<4x4xf32>, tensor<2x1xindex>) -> tensor<4x4xf32>
  return
}

func.func @f(%k: tensor<2x1xindex>, %p: tensor<2x2xf32>) {
  tensor.scatter %p into %p[%k] scatter_dims([0]) : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x1xindex>) -> tensor<2x2xf32>
  return
}
