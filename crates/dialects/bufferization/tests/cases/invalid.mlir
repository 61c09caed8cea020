func.func @f(%m: memref<4xf32>) {
  bufferization.to_tensor %m : memref<4xf32> to tensor<5xf32>
  return
}

func.func @f() {
  bufferization.alloc_tensor() : tensor<?xf32>
  return
}

func.func @f(%d: tensor<?xf32>, %n: index) {
  bufferization.alloc_tensor(%n) copy(%d) : tensor<?xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %m: memref<4xf32>) {
  bufferization.materialize_in_destination %v in %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

func.func @f(%v: tensor<4xf32>, %w: tensor<5xf32>) {
  bufferization.materialize_in_destination %v in %w : (tensor<4xf32>, tensor<5xf32>) -> tensor<5xf32>
  return
}

func.func @f(%v: tensor<4xf32>) {
  bufferization.materialize_in_destination %v in %v : (tensor<4xf32>, tensor<4xf32>) -> ()
  return
}

func.func @f(%m: memref<4xf32>, %c: i1) {
  bufferization.dealloc (%m : memref<4xf32>) if (%c, %c)
  return
}
