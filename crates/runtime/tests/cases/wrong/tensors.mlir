func.func private @ones(%size: index) -> tensor<?xf32> {
  %one = arith.constant 1.0 : f32
  %ones = tensor.splat %one[%size] : tensor<?xf32>
  return %ones : tensor<?xf32>
}

func.func private @three_and_four() -> (tensor<?xf32>, tensor<?xf32>) {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %three = call @ones(%c3) : (index) -> tensor<?xf32>
  %four = call @ones(%c4) : (index) -> tensor<?xf32>
  return %three, %four : tensor<?xf32>, tensor<?xf32>
}

func.func @operands_disagree() {
  %a, %b = call @three_and_four() : () -> (tensor<?xf32>, tensor<?xf32>)
  %sum = arith.addf %a, %b : tensor<?xf32>
  return
}

func.func @loop_has_two_sizes() {
  %a, %b = call @three_and_four() : () -> (tensor<?xf32>, tensor<?xf32>)
  %roots = linalg.sqrt ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  return
}

func.func @window_leaves_the_input() {
  %a, %b = call @three_and_four() : () -> (tensor<?xf32>, tensor<?xf32>)
  %c = linalg.conv_1d ins(%b, %a : tensor<?xf32>, tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  return
}

func.func @slice_out_of_bounds() {
  %a, %b = call @three_and_four() : () -> (tensor<?xf32>, tensor<?xf32>)
  %part = tensor.extract_slice %a[1] [2] [2] : tensor<?xf32> to tensor<2xf32>
  return
}

func.func @slice_of_another_size() {
  %c2 = arith.constant 2 : index
  %a, %b = call @three_and_four() : () -> (tensor<?xf32>, tensor<?xf32>)
  %c = tensor.insert_slice %a into %b[0] [%c2] [1] : tensor<?xf32> into tensor<?xf32>
  return
}

func.func @untrue_cast() {
  %a, %b = call @three_and_four() : () -> (tensor<?xf32>, tensor<?xf32>)
  %four = tensor.cast %a : tensor<?xf32> to tensor<4xf32>
  return
}

func.func @uneven_split() {
  %c2 = arith.constant 2 : index
  %a, %b = call @three_and_four() : () -> (tensor<?xf32>, tensor<?xf32>)
  %c = tensor.expand_shape %a [[0, 1]] output_shape [%c2, 2] : tensor<?xf32> into tensor<?x2xf32>
  return
}

func.func @ragged_tile_without_padding() {
  %a, %b = call @three_and_four() : () -> (tensor<?xf32>, tensor<?xf32>)
  %tiles = tensor.empty() : tensor<2x2xf32>
  %c = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<?xf32> -> tensor<2x2xf32>
  return
}

func.func @sum_starts_undefined() {
  %a, %b = call @three_and_four() : () -> (tensor<?xf32>, tensor<?xf32>)
  %empty = tensor.empty() : tensor<f32>
  %sum = linalg.dot ins(%a, %a : tensor<?xf32>, tensor<?xf32>) outs(%empty : tensor<f32>) -> tensor<f32>
  %number = tensor.extract %sum[] : tensor<f32>
  vector.print %number : f32
  return
}
