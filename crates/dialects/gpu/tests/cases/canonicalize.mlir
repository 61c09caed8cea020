func.func @barriers(%n: index, %x: f32, %row: memref<?xf32>) {
  gpu.barrier
  gpu.barrier
  memref.store %x, %row[%n] : memref<?xf32>
  gpu.barrier
  return
}
