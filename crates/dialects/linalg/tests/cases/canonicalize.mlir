func.func @identity(%v: tensor<4xf32>, %d: tensor<?xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%d : tensor<?xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @reversal_stays(%v: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @unused(%v: tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %1 = arith.negf %in : f32
    linalg.yield %1 : f32
  } -> tensor<4xf32>
  return
}

func.func @only_the_copy_to_itself_goes(%m: memref<4xf32>) {
  %0 = unrealized_conversion_cast to memref<4xf32>
  linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  linalg.copy ins(%m : memref<4xf32>) outs(%0 : memref<4xf32>)
  return
}

func.func @no_iterations(%z: tensor<f32>) -> tensor<f32> {
  %0 = tensor.empty() : tensor<0xf32>
  %r = linalg.dot ins(%0, %0 : tensor<0xf32>, tensor<0xf32>) outs(%z : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

func.func @casts(%v: tensor<4xf32>) -> tensor<?xf32> {
  %0 = tensor.cast %v : tensor<4xf32> to tensor<?xf32>
  %r = linalg.exp ins(%0 : tensor<?xf32>) outs(%0 : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @casts_that_hide_a_mistake_stay(%v: tensor<4xf32>, %w: tensor<5xf32>) -> tensor<5xf32> {
  %0 = tensor.cast %v : tensor<4xf32> to tensor<?xf32>
  %r = linalg.exp ins(%0 : tensor<?xf32>) outs(%w : tensor<5xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}

func.func @element_of_a_fill(%a: tensor<4x4xf32>, %x: f32, %n: index) -> f32 {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = tensor.extract %0[%n, %n] : tensor<4x4xf32>
  return %r : f32
}

func.func @moved_fill(%a: tensor<4x4xf32>, %x: f32, %c: tensor<1x4x4xf32>) -> tensor<16xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.broadcast ins(%0 : tensor<4x4xf32>) outs(%c : tensor<1x4x4xf32>) dimensions = [0]
  %r = tensor.collapse_shape %1 [[0, 1, 2]] : tensor<1x4x4xf32> into tensor<16xf32>
  return %r : tensor<16xf32>
}

func.func @transposed_back(%a: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.transpose ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) permutation = [1, 0]
  %r = linalg.transpose ins(%0 : tensor<4x4xf32>) outs(%0 : tensor<4x4xf32>) permutation = [1, 0]
  return %r : tensor<4x4xf32>
}

func.func @packed_and_unpacked(%v: tensor<4xf32>, %p: tensor<2x2xf32>) -> tensor<4xf32> {
  %0 = linalg.pack %v inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4xf32> -> tensor<2x2xf32>
  %r = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %v : tensor<2x2xf32> -> tensor<4xf32>
  return %r : tensor<4xf32>
}
