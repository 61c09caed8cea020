func.func @static_size(%m: memref<8x16xf32>) {
  %p = arith.constant 1 : index
  %r = memref.dim %m, %p : memref<8x16xf32>
  "test.use"(%r) : (index) -> ()
  return
}

func.func @missing_dimension_stays(%m: memref<8x16xf32>) {
  %p = arith.constant 2 : index
  %r = memref.dim %m, %p : memref<8x16xf32>
  "test.use"(%r) : (index) -> ()
  return
}

func.func @allocated_size(%n: index, %k: index) {
  %p = arith.constant 2 : index
  %q = memref.alloc(%n, %k) : memref<?x4x?xf32>
  %r = memref.dim %q, %p : memref<?x4x?xf32>
  "test.use"(%r) : (index) -> ()
  return
}

func.func @sliced_size(%n: index, %m: memref<8x16xf32>) {
  %p = arith.constant 0 : index
  %q = memref.subview %m[0, 0] [1, %n] [1, 1] : memref<8x16xf32> to memref<?xf32, strided<[1]>>
  %r = memref.dim %q, %p : memref<?xf32, strided<[1]>>
  "test.use"(%r) : (index) -> ()
  return
}

func.func @load_through_cast(%n: index, %ints: memref<4xi32>) {
  %p = memref.cast %ints : memref<4xi32> to memref<?xi32>
  %r = memref.load %p[%n] : memref<?xi32>
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @stored_cast_stays(%ints: memref<4xi32>) {
  %p = memref.cast %ints : memref<4xi32> to memref<?xi32>
  %r = memref.alloc() : memref<memref<?xi32>>
  memref.store %p, %r[] : memref<memref<?xi32>>
  "test.use"(%r) : (memref<memref<?xi32>>) -> ()
  return
}

func.func @never_read(%x: f32) {
  %p = memref.alloc() : memref<f32>
  memref.store %x, %p[] : memref<f32>
  memref.dealloc %p : memref<f32>
  return
}

func.func @constant_size(%n: index) {
  %p = arith.constant 4 : index
  %r = memref.alloca(%p, %n) {alignment = 8} : memref<?x?xf32>
  "test.use"(%r) : (memref<?x?xf32>) -> ()
  return
}

func.func @constant_bounds(%m: memref<8x16xf32>) {
  %p = arith.constant 2 : index
  %r = memref.subview %m[%p, 0] [1, %p] [1, 1] : memref<8x16xf32> to memref<?xf32, strided<[1], offset: ?>>
  "test.use"(%r) : (memref<?xf32, strided<[1], offset: ?>>) -> ()
  return
}

func.func @overrun_stays(%m: memref<8x16xf32>) {
  %p = arith.constant 9 : index
  %r = memref.subview %m[%p, 0] [1, 2] [1, 1] : memref<8x16xf32> to memref<2xf32, strided<[1], offset: ?>>
  "test.use"(%r) : (memref<2xf32, strided<[1], offset: ?>>) -> ()
  return
}

func.func @everything(%m: memref<8x16xf32>) {
  %r = memref.subview %m[0, 0] [8, 16] [1, 1] : memref<8x16xf32> to memref<8x16xf32>
  "test.use"(%r) : (memref<8x16xf32>) -> ()
  return
}

func.func @prefix_stays(%n: index, %row: memref<?xf32>) {
  %r = memref.subview %row[0] [%n] [1] : memref<?xf32> to memref<?xf32>
  "test.use"(%r) : (memref<?xf32>) -> ()
  return
}

func.func @split_and_merge(%ints: memref<4xi32>) {
  %p = memref.expand_shape %ints [[0, 1]] output_shape [2, 2] : memref<4xi32> into memref<2x2xi32>
  %r = memref.collapse_shape %p [[0, 1]] : memref<2x2xi32> into memref<4xi32>
  "test.use"(%r) : (memref<4xi32>) -> ()
  return
}

func.func @copy_to_itself(%m: memref<8x16xf32>) {
  memref.copy %m, %m : memref<8x16xf32> to memref<8x16xf32>
  return
}
