func.func @constant_element() {
  %p = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %q = arith.constant 1 : index
  %r = tensor.extract %p[%q, %q] : tensor<2x2xi32>
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @size_through_a_chain(%x: f32, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %0 = tensor.empty(%n) : tensor<?xf32>
  %1 = tensor.insert %x into %0[%c0] : tensor<?xf32>
  %2 = tensor.cast %1 : tensor<?xf32> to tensor<*xf32>
  %r = tensor.dim %2, %c0 : tensor<*xf32>
  return %r : index
}

func.func @size_of_a_slice(%a: tensor<4x4xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %0 = tensor.extract_slice %a[0, 0] [1, %n] [1, 1] : tensor<4x4xf32> to tensor<?xf32>
  %r = tensor.dim %0, %c0 : tensor<?xf32>
  return %r : index
}

func.func @constant_size() -> tensor<4xf32> {
  %c4 = arith.constant 4 : index
  %0 = tensor.empty(%c4) : tensor<?xf32>
  %r = tensor.cast %0 : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @constant_size_of_generate(%x: f32) -> tensor<?xf32> {
  %c4 = arith.constant 4 : index
  %r = tensor.generate %c4 {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @cast_that_states_a_size_stays(%d: tensor<?xf32>) -> tensor<?xf32> {
  %0 = tensor.cast %d : tensor<?xf32> to tensor<4xf32>
  %r = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @generated_element(%n: index) -> index {
  %0 = tensor.generate {
  ^bb0(%j: index):
    %1 = arith.muli %j, %j : index
    tensor.yield %1 : index
  } : tensor<4xindex>
  %r = tensor.extract %0[%n] : tensor<4xindex>
  return %r : index
}

func.func @inserted_element(%v: tensor<4xf32>, %x: f32, %n: index) -> f32 {
  %0 = tensor.insert %x into %v[%n] : tensor<4xf32>
  %r = tensor.extract %0[%n] : tensor<4xf32>
  return %r : f32
}

func.func @reshaped_constants() -> tensor<4xf32> {
  %0 = arith.constant 1.0 : f32
  %1 = arith.constant 2.0 : f32
  %2 = tensor.from_elements %0, %1, %1, %0 : tensor<2x2xf32>
  %r = tensor.collapse_shape %2 [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @whole_slice(%v: tensor<4xf32>) -> tensor<4xf32> {
  %c4 = arith.constant 4 : index
  %0 = tensor.extract_slice %v[0] [%c4] [1] : tensor<4xf32> to tensor<?xf32>
  %r = tensor.cast %0 : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @slice_put_back(%d: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %0 = tensor.extract_slice %d[%n] [2] [1] : tensor<?xf32> to tensor<2xf32>
  %r = tensor.insert_slice %0 into %d[%n] [2] [1] : tensor<2xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @slice_overwritten(%v: tensor<4xf32>, %d: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %0 = tensor.insert_slice %v into %d[%n] [4] [1] : tensor<4xf32> into tensor<?xf32>
  %1 = arith.negf %v : tensor<4xf32>
  %r = tensor.insert_slice %1 into %0[%n] [4] [1] : tensor<4xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @slice_out_of_bounds_stays_dynamic(%v: tensor<4xf32>) -> tensor<2xf32> {
  %c4 = arith.constant 4 : index
  %r = tensor.extract_slice %v[%c4] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %r : tensor<2xf32>
}

func.func @split_and_merged(%d: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %0 = tensor.expand_shape %d [[0, 1]] output_shape [%n, %n] : tensor<?xf32> into tensor<?x?xf32>
  %r = tensor.collapse_shape %0 [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @merged_and_split_otherwise_stays(%e: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> {
  %0 = tensor.collapse_shape %e [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %r = tensor.expand_shape %0 [[0, 1]] output_shape [%n, %n] : tensor<?xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @merged_twice(%c: tensor<1x4x4xf32>) -> tensor<16xf32> {
  %0 = tensor.collapse_shape %c [[0, 1], [2]] : tensor<1x4x4xf32> into tensor<4x4xf32>
  %r = tensor.collapse_shape %0 [[0, 1]] : tensor<4x4xf32> into tensor<16xf32>
  return %r : tensor<16xf32>
}

func.func @constant_split(%d: tensor<?xf32>) -> tensor<?x?xf32> {
  %c4 = arith.constant 4 : index
  %r = tensor.expand_shape %d [[0, 1]] output_shape [%c4, %c4] : tensor<?xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @constant_padding(%v: tensor<4xf32>, %x: f32) -> tensor<?xf32> {
  %c4 = arith.constant 4 : index
  %r = tensor.pad %v low[%c4] high[0] {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @no_padding(%v: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %r = tensor.pad %v low[0] high[0] {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @concat_with_nothing(%v: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tensor.empty() : tensor<0xf32>
  %r = tensor.concat dim(0) %0, %v : (tensor<0xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
