func.func @f() {
  memref.alloc() : memref<?xf32>
  return
}

func.func @f() {
  memref.alloc() : memref<4xf32, strided<[?]>>
  return
}

func.func @f() {
  memref.alloca() {alignment = 3} : memref<4xf32>
  return
}

func.func @f(%m: memref<8x16xf32>) {
  memref.realloc %m : memref<8x16xf32> to memref<4xf32>
  return
}

func.func @f(%n: index, %m: memref<8x16xf32>) {
  memref.load %m[%n] : memref<8x16xf32>
  return
}

func.func @f(%n: index, %x: f32, %row: memref<?xf32>) {
  memref.atomic_rmw addi %x, %row[%n] : (f32, memref<?xf32>) -> f32
  return
}

func.func @f(%n: index, %row: memref<?xf32>) {
  memref.generic_atomic_rmw %row[%n] : memref<?xf32> {
^bb0(%old: f32):
    memref.store %old, %row[%n] : memref<?xf32>
    memref.atomic_yield %old : f32
  }
  return
}

func.func @f(%m: memref<8x16xf32>, %row: memref<?xf32>) {
  memref.copy %row, %m : memref<?xf32> to memref<8x16xf32>
  return
}

func.func @f() {
  memref.get_global @f : memref<f32>
  return
}

func.func @f(%m: memref<8x16xf32>) {
  memref.cast %m : memref<8x16xf32> to memref<8x8xf32>
  return
}

func.func @f(%gap: memref<8x16xf32, strided<[64, 2]>>) {
  memref.cast %gap : memref<8x16xf32, strided<[64, 2]>> to memref<8x16xf32>
  return
}

func.func @f(%row: memref<?xf32>) {
  memref.memory_space_cast %row : memref<?xf32> to memref<4xf32, 1>
  return
}

func.func @f(%m: memref<8x16xf32>) {
  memref.assume_alignment %m, 12 : memref<8x16xf32>
  return
}

func.func @f(%n: index, %ints: memref<4xi32>) {
  memref.view %ints[%n][] : memref<4xi32> to memref<2xf32>
  return
}

func.func @f(%m: memref<8x16xf32>) {
  memref.subview %m[0, 0] [4, 4] [1, 1] : memref<8x16xf32> to memref<4x4xf32>
  return
}

func.func @f(%m: memref<8x16xf32>) {
  memref.subview %m[0] [4] [1] : memref<8x16xf32> to memref<4xf32>
  return
}

func.func @f(%m: memref<8x16xf32>) {
  memref.subview %m[6, 0] [4, 16] [1, 1] : memref<8x16xf32> to memref<4x16xf32, strided<[16, 1], offset: 96>>
  return
}

func.func @f(%row: memref<?xf32>) {
  memref.reinterpret_cast %row to offset: [1], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32>
  return
}

func.func @f(%ints: memref<4xi32>) {
  memref.expand_shape %ints [[0, 1]] output_shape [2, 3] : memref<4xi32> into memref<2x3xi32>
  return
}

func.func @f(%m: memref<8x16xf32>) {
  memref.collapse_shape %m [[1, 0]] : memref<8x16xf32> into memref<128xf32>
  return
}

func.func @f(%gap: memref<8x16xf32, strided<[64, 2]>>) {
  memref.collapse_shape %gap [[0, 1]] : memref<8x16xf32, strided<[64, 2]>> into memref<128xf32, strided<[2]>>
  return
}

func.func @f(%m: memref<8x16xf32>, %ints: memref<4xi32>) {
  memref.reshape %m(%ints) : (memref<8x16xf32>, memref<4xi32>) -> memref<?xf32>
  return
}

func.func @f(%m: memref<8x16xf32>) {
  memref.transpose %m (i, j) -> (j, i) : memref<8x16xf32> to memref<16x8xf32>
  return
}

memref.global @g : memref<?xf32>

memref.alloca() : memref<f32>

func.func @f(%n: index, %m: memref<4xf32>) {
  memref.prefetch %m[%n], read, locality<4>, data : memref<4xf32>
  return
}
