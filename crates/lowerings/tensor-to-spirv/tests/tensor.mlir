func.func @stored_once(%i: index, %j: index) -> (index, index) {
  %table = arith.constant dense<[[3, 1], [4, 1]]> : tensor<2x2xindex>
  %first = tensor.extract %table[%i, %j] : tensor<2x2xindex>
  %second = tensor.extract %table[%j, %i] : tensor<2x2xindex>
  return %first, %second : index, index
}
