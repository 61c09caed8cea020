module {
  func.func @tensors(%arg0: index, %arg1: f32, %arg2: tensor<4xf32>) {
    %extracted = tensor.extract %arg2[%arg0] : tensor<4xf32>
    %inserted = tensor.insert %arg1 into %arg2[%arg0] : tensor<4xf32>
    %from_elements = tensor.from_elements %arg1, %arg1 : tensor<2xf32>
    %splat = tensor.splat %arg1[%arg0] : tensor<?xf32>
    %0 = tensor.empty(%arg0) : tensor<?xf32>
    %cast = tensor.cast %arg2 : tensor<4xf32> to tensor<*xf32>
    %dim = tensor.dim %arg2, %arg0 : tensor<4xf32>
    %rank = tensor.rank %arg2 : tensor<4xf32>
    return
  }
  func.func @ops(%arg0: tensor<4x4xf32>, %arg1: tensor<4xf32>, %arg2: f32, %arg3: index, %arg4: tensor<2x1xindex>, %arg5: tensor<1xi32>, %arg6: tensor<2x4xf32>) {
    %padded = tensor.pad %arg1 nofold low[%arg3] high[1] {
    ^bb0(%arg7: index):
      tensor.yield %arg2 : f32
    } : tensor<4xf32> to tensor<?xf32>
    %generated = tensor.generate %arg3 {
    ^bb0(%arg7: index):
      tensor.yield %arg2 : f32
    } : tensor<?xf32>
    %concat = tensor.concat dim(0) %arg1, %arg1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
    %gather = tensor.gather %arg0[%arg4] gather_dims([0]) unique : (tensor<4x4xf32>, tensor<2x1xindex>) -> tensor<2x4xf32>
    %scatter = tensor.scatter %arg6 into %arg0[%arg4] scatter_dims([0]) unique : (tensor<2x4xf32>, tensor<4x4xf32>, tensor<2x1xindex>) -> tensor<4x4xf32>
    %reshape = tensor.reshape %arg0(%arg5) : (tensor<4x4xf32>, tensor<1xi32>) -> tensor<?xf32>
    %0 = tensor.bitcast %arg1 : tensor<4xf32> to tensor<4xui32>
    %extracted_slice = tensor.extract_slice %arg0[0, %arg3] [1, 2] [1, 1] : tensor<4x4xf32> to tensor<2xf32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, %arg3] [1, 2] [1, 1] : tensor<2xf32> into tensor<4x4xf32>
    %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<4x4xf32> into tensor<16xf32>
    %expanded = tensor.expand_shape %arg1 [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
    %1 = scf.forall (%arg7) in (4) shared_outs(%arg8 = %arg0) -> (tensor<4x4xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg1 into %arg8[%arg7, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
      }
    }
    return
  }
}
