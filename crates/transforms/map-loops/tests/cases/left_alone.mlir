// map-parallel-loops

func.func private @fill(%a: memref<4xindex>) {
  scf.forall (%i) in (4) {
    memref.store %i, %a[%i] : memref<4xindex>
  }
  return
}

func.func @kernels(%a: memref<4xindex>, %n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    scf.forall (%i) in (4) {
      func.call @fill(%a) : (memref<4xindex>) -> ()
    }
    gpu.terminator
  }
  return
}

func.func @obstacles(%a: memref<4xindex>, %n: index) {
  affine.parallel (%i) = (0) to (4) {
    vector.print %i : index
  }
  scf.forall (%i, %j) in (65536, 65536) {
    memref.store %i, %a[%j] : memref<4xindex>
  }
  scf.forall (%i) in (1) {
    memref.dealloc %a : memref<4xindex>
  }
  return
}

func.func @no_device_work(%a: memref<8xf32, strided<[2]>>, %b: memref<8xf32>) {
  memref.copy %b, %a : memref<8xf32> to memref<8xf32, strided<[2]>>
  return
}
