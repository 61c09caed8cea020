// map-parallel-loops

func.func @reverse_rows(%a: memref<10x48xf32>, %firsts: memref<10xf32>) {
  affine.parallel (%i) = (0) to (10) {
    %row = memref.alloc() : memref<48xf32>
    affine.parallel (%j) = (0) to (48) {
      %x = affine.load %a[%i, %j] : memref<10x48xf32>
      affine.store %x, %row[47 - %j] : memref<48xf32>
    }
    %first = affine.load %row[0] : memref<48xf32>
    affine.store %first, %firsts[%i] : memref<10xf32>
    memref.dealloc %row : memref<48xf32>
  }
  return
}

func.func @stated(%a: memref<5x4x8xf32>, %x: f32) {
  scf.forall (%i) in (5) {
    scf.forall (%j, %k) in (4, 8) {
      memref.store %x, %a[%i, %j, %k] : memref<5x4x8xf32>
    } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
    gpu.barrier
  } {mapping = [#gpu.block<z>]}
  return
}
