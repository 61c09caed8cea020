func.func private @mark(%any: memref<*xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%i, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %rank = memref.rank %any : memref<*xindex>
    %size = memref.dim %any, %c0 : memref<*xindex>
    %is_row = arith.cmpi eq, %rank, %c1 : index
    scf.if %is_row {
      %row = memref.cast %any : memref<*xindex> to memref<?xindex>
      memref.store %size, %row[%i] : memref<?xindex>
    } else {
      %matrix = memref.cast %any : memref<*xindex> to memref<?x?xindex>
      memref.store %rank, %matrix[%i, %i] : memref<?x?xindex>
    }
    gpu.terminator
  }
  return
}

// One kernel gets memrefs of two ranks.
func.func @ranks() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %row = memref.alloc() : memref<5xindex>
  %matrix = memref.alloc() : memref<2x3xindex>
  %first = memref.cast %row : memref<5xindex> to memref<*xindex>
  %second = memref.cast %matrix : memref<2x3xindex> to memref<*xindex>
  func.call @mark(%first) : (memref<*xindex>) -> ()
  func.call @mark(%second) : (memref<*xindex>) -> ()
  %size = memref.load %row[%c1] : memref<5xindex>
  %rank = memref.load %matrix[%c1, %c1] : memref<2x3xindex>
  vector.print %size : index
  vector.print %rank : index
  return
}
