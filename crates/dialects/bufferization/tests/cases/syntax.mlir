module {
  func.func @ops(%arg0: tensor<4x4xf32>, %arg1: tensor<4xf32>, %arg2: memref<4x4xf32>, %arg3: index) {
    %0 = bufferization.alloc_tensor(%arg3) size_hint=%arg3 {memory_space = 1 : i64} : tensor<?xf32>
    %1 = bufferization.alloc_tensor() copy(%arg1) : tensor<4xf32>
    %2 = bufferization.to_tensor %arg2 restrict writable : memref<4x4xf32> to tensor<4x4xf32>
    %3 = bufferization.to_buffer %arg0 read_only : tensor<4x4xf32> to memref<4x4xf32>
    bufferization.materialize_in_destination %arg0 in restrict writable %arg2 : (tensor<4x4xf32>, memref<4x4xf32>) -> ()
    %4 = bufferization.clone %arg2 : memref<4x4xf32> to memref<4x4xf32>
    bufferization.dealloc_tensor %arg1 : tensor<4xf32>
    %5 = bufferization.materialize_in_destination %arg1 in %arg1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    return
  }
  func.func @dealloc(%arg0: memref<4xf32>, %arg1: memref<*xi8>, %arg2: i1) {
    %0:2 = bufferization.dealloc (%arg0, %arg1 : memref<4xf32>, memref<*xi8>) if (%arg2, %arg2) retain (%arg1, %arg0 : memref<*xi8>, memref<4xf32>)
    bufferization.dealloc (%arg0 : memref<4xf32>) if (%arg2)
    %1 = bufferization.dealloc retain (%arg0 : memref<4xf32>)
    return
  }
}
