// map-parallel-loops

// The first counter walks along the rows, so it varies fastest.
func.func @columns_first(%a: memref<?x?xf32>, %x: f32, %m: index, %n: index) {
  scf.forall (%j, %i) in (%n, %m) {
    memref.store %x, %a[%i, %j] : memref<?x?xf32>
  }
  return
}

func.func @tiles(%a: memref<100xf32>, %x: f32) {
  affine.parallel (%start) = (0) to (100) step (16) {
    affine.parallel (%i) = (%start) to (min(%start + 16, 100)) {
      affine.store %x, %a[%i] : memref<100xf32>
    }
  }
  return
}

// Only the copy with gaps needs a kernel.
func.func @copies(%a: memref<8xf32, strided<[2]>>, %b: memref<8xf32>, %c: memref<8xf32>, %x: f32) {
  scf.forall (%i) in (8) {
    memref.store %x, %b[%i] : memref<8xf32>
  }
  memref.copy %b, %a : memref<8xf32> to memref<8xf32, strided<[2]>>
  memref.copy %b, %c : memref<8xf32> to memref<8xf32>
  return
}
