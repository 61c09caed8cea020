// generalize-tensor-ops, assign-buffers
// One branch passes the buffer on, and the other frees it.
func.func @branch(%a: tensor<8xf32>, %condition: i1) -> tensor<8xf32> {
  %b = arith.negf %a : tensor<8xf32>
  %c = scf.if %condition -> tensor<8xf32> {
    scf.yield %b : tensor<8xf32>
  } else {
    scf.yield %a : tensor<8xf32>
  }
  return %c : tensor<8xf32>
}

// Within a parallel loop, a loop passes on the buffer that it got.
func.func @in_a_kernel(%a: tensor<8xf32>, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.forall (%i) in (4) {
    %last = scf.for %j = %c0 to %i step %c1 iter_args(%x = %a) -> tensor<8xf32> {
      %next = arith.negf %x : tensor<8xf32>
      scf.yield %next : tensor<8xf32>
    }
    %own = tensor.extract %last[%i] : tensor<8xf32>
    memref.store %own, %out[%i] : memref<4xf32>
  }
  return
}
