// A launch of the source between ops on tensors.

func.func @beside_a_launch(%a: tensor<8xf32>) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %twice = arith.addf %a, %a : tensor<8xf32>
  %buffer = memref.alloc() : memref<8xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%i, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    %x = tensor.extract %twice[%i] : tensor<8xf32>
    memref.store %x, %buffer[%i] : memref<8xf32>
    gpu.terminator
  }
  %stored = bufferization.to_tensor %buffer restrict : memref<8xf32> to tensor<8xf32>
  %square = arith.mulf %stored, %a : tensor<8xf32>
  return %square : tensor<8xf32>
}
