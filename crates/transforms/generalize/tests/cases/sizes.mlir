// generalize-tensor-ops
// The host checks that the sizes agree.
func.func @checked(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %sum = arith.addf %a, %b : tensor<?xf32>
  return %sum : tensor<?xf32>
}

// The loop keeps the size, so it is static inside the loop and after it.
func.func @carried(%a: tensor<7xf32>, %trips: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %open = tensor.cast %a : tensor<7xf32> to tensor<?xf32>
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %open) -> tensor<?xf32> {
    %next = arith.negf %x : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  %size = tensor.dim %last, %c0 : tensor<?xf32>
  return %size : index
}

// The host computes an element of a tiny tensor by itself.
func.func @tiny(%n: i64) -> i64 {
  %list = tensor.from_elements %n : tensor<1xi64>
  %square = arith.muli %list, %list : tensor<1xi64>
  %c0 = arith.constant 0 : index
  %number = tensor.extract %square[%c0] : tensor<1xi64>
  return %number : i64
}
