module {
  memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 16 : i64}
  memref.global @scratch : memref<4xf32, 3> = uninitialized
  memref.global @external : memref<f32>
  func.func @buffers(%arg0: index, %arg1: index, %arg2: f32, %arg3: memref<8x16xf32>, %arg4: memref<?xf32>, %arg5: memref<*xf32>) {
    %alloc = memref.alloc(%arg0) {alignment = 64 : i64} : memref<?xf32>
    %alloca = memref.alloca(%arg0)[%arg1] : memref<?xf32, strided<[1], offset: ?>>
    %0 = memref.realloc %alloc(%arg1) : memref<?xf32> to memref<?xf32>
    memref.dealloc %alloc : memref<?xf32>
    %1 = memref.alloca_scope -> (f32) {
      memref.alloca_scope.return %arg2 : f32
    }
    memref.alloca_scope {
    }
    %2 = memref.get_global @table : memref<2xi32>
    %3 = memref.load %arg3[%arg0, %arg1] {nontemporal = true} : memref<8x16xf32>
    memref.store %arg2, %arg4[%arg0] : memref<?xf32>
    %4 = memref.atomic_rmw maximumf %arg2, %arg4[%arg0] : (f32, memref<?xf32>) -> f32
    %5 = memref.generic_atomic_rmw %arg4[%arg0] : memref<?xf32> {
    ^bb0(%arg6: f32):
      memref.atomic_yield %arg6 : f32
    }
    memref.copy %arg4, %arg5 : memref<?xf32> to memref<*xf32>
    %dim = memref.dim %arg5, %arg0 : memref<*xf32>
    %6 = memref.rank %arg5 : memref<*xf32>
    %intptr = memref.extract_aligned_pointer_as_index %arg3 : memref<8x16xf32> -> index
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg3 : memref<8x16xf32> -> memref<f32>, index, index, index, index, index
    return
  }
  func.func @views(%arg0: index, %arg1: index, %arg2: memref<8x16xf32>, %arg3: memref<?xf32>, %arg4: memref<4xi32>, %arg5: memref<64xi8>, %arg6: memref<*xf32>) {
    %cast = memref.cast %arg2 : memref<8x16xf32> to memref<?x16xf32, strided<[?, 1]>>
    %memspacecast = memref.memory_space_cast %arg3 : memref<?xf32> to memref<?xf32, 1>
    %assume_align = memref.assume_alignment %arg2, 16 : memref<8x16xf32>
    %view = memref.view %arg5[%arg0][%arg1] : memref<64xi8> to memref<?x2xf32>
    %subview = memref.subview %arg2[%arg0, 2] [1, 4] [1, 2] : memref<8x16xf32> to memref<4xf32, strided<[2], offset: ?>>
    %reinterpret_cast = memref.reinterpret_cast %arg6 to offset: [0], sizes: [%arg0, 4], strides: [4, 1] : memref<*xf32> to memref<?x4xf32>
    %expand_shape = memref.expand_shape %arg3 [[0, 1]] output_shape [%arg0, 4] : memref<?xf32> into memref<?x4xf32>
    %collapse_shape = memref.collapse_shape %arg2 [[0, 1]] : memref<8x16xf32> into memref<128xf32>
    %reshape = memref.reshape %arg2(%arg4) : (memref<8x16xf32>, memref<4xi32>) -> memref<?x?x?x?xf32>
    %transpose = memref.transpose %arg2 (d0, d1) -> (d1, d0) : memref<8x16xf32> to memref<16x8xf32, strided<[1, 16]>>
    return
  }
  func.func @hints(%arg0: index, %arg1: memref<?xi32>) {
    memref.prefetch %arg1[%arg0], read, locality<3>, data : memref<?xi32>
    memref.prefetch %arg1[%arg0], write, locality<0>, instr : memref<?xi32>
    return
  }
}
