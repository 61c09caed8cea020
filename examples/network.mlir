// A small convolutional network, with weights set by hand. It takes any number of 5 x 5 images, and
// gives the probability that each shows a horizontal, a vertical or a diagonal stroke.
func.func @main(%images: tensor<?x5x5xf32>) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %count = tensor.dim %images, %c0 : tensor<?x5x5xf32>

  // Each of four filters responds to one direction: - | \ /
  %filters = arith.constant dense<[
      [[[-1.0, -1.0, -1.0], [ 2.0, 2.0,  2.0], [-1.0, -1.0, -1.0]]],
      [[[-1.0,  2.0, -1.0], [-1.0, 2.0, -1.0], [-1.0,  2.0, -1.0]]],
      [[[ 2.0, -1.0, -1.0], [-1.0, 2.0, -1.0], [-1.0, -1.0,  2.0]]],
      [[[-1.0, -1.0,  2.0], [-1.0, 2.0, -1.0], [ 2.0, -1.0, -1.0]]]]> : tensor<4x1x3x3xf32>
  %channel = tensor.expand_shape %images [[0], [1, 2], [3]] output_shape [%count, 1, 5, 5]
      : tensor<?x5x5xf32> into tensor<?x1x5x5xf32>
  %padded = tensor.pad %channel low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%image: index, %depth: index, %y: index, %x: index):
    tensor.yield %zero : f32
  } : tensor<?x1x5x5xf32> to tensor<?x1x7x7xf32>
  %bias = arith.constant -2.0 : f32
  %biases = tensor.splat %bias[%count] : tensor<?x4x5x5xf32>
  %responses = linalg.conv_2d_nchw_fchw
      ins(%padded, %filters : tensor<?x1x7x7xf32>, tensor<4x1x3x3xf32>)
      outs(%biases : tensor<?x4x5x5xf32>) -> tensor<?x4x5x5xf32>

  // The strongest response of each filter. Starting from zero makes it a ReLU too.
  %no_features = tensor.splat %zero[%count] : tensor<?x4xf32>
  %features = linalg.reduce { arith.maximumf } ins(%responses : tensor<?x4x5x5xf32>)
      outs(%no_features : tensor<?x4xf32>) dimensions = [2, 3]

  // Both diagonals count for the third class.
  %weights = arith.constant dense<[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0],
                                   [0.0, 0.0, 1.0], [0.0, 0.0, 1.0]]> : tensor<4x3xf32>
  %no_scores = tensor.splat %zero[%count] : tensor<?x3xf32>
  %scores = linalg.matmul ins(%features, %weights : tensor<?x4xf32>, tensor<4x3xf32>)
      outs(%no_scores : tensor<?x3xf32>) -> tensor<?x3xf32>
  %probabilities = linalg.softmax dimension(1) ins(%scores : tensor<?x3xf32>)
      outs(%no_scores : tensor<?x3xf32>) -> tensor<?x3xf32>
  return %probabilities : tensor<?x3xf32>
}
