// generalize-tensor-ops, fuse-tensors
// The loop would compute the roots in each trip.
func.func @before_a_loop(%a: tensor<64xf32>, %trips: index) -> tensor<64xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %roots = math.sqrt %a : tensor<64xf32>
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %a) -> tensor<64xf32> {
    %next = arith.addf %x, %roots : tensor<64xf32>
    scf.yield %next : tensor<64xf32>
  }
  return %last : tensor<64xf32>
}

// The buffer changes before the snapshot is used.
func.func @snapshot(%buffer: memref<64xf32>, %x: f32, %i: index) -> tensor<64xf32> {
  %old = bufferization.to_tensor %buffer : memref<64xf32> to tensor<64xf32>
  memref.store %x, %buffer[%i] : memref<64xf32>
  %negated = arith.negf %old : tensor<64xf32>
  return %negated : tensor<64xf32>
}
