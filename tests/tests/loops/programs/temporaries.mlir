!m = memref<?x?xi32>
!row = memref<?xi32, strided<[1], offset: ?>>

func.func @private_bounded(%a: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.forall (%start) = (0) to (%n) step (4) {
    %size = affine.min affine_map<(i)[n] -> (n - i, 4)>(%start)[%n]
    %tile = memref.subview %a[%start] [%size] [1] : memref<?xi32> to !row
    %copy = memref.alloc(%size) : memref<?xi32>
    memref.copy %tile, %copy : !row to memref<?xi32>
    scf.for %k = %c0 to %size step %c1 {
      %mirrored = affine.apply affine_map<(k, size) -> (size - k - 1)>(%k, %size)
      %x = memref.load %copy[%mirrored] : memref<?xi32>
      memref.store %x, %tile[%k] : !row
    }
    memref.dealloc %copy : memref<?xi32>
  }
  return
}

func.func @shared_tile(%a: memref<?x6x6xi32>, %n: index) {
  scf.forall (%i) in (%n) {
    %tile = memref.alloca() : memref<6x6xi32>
    %view = memref.subview %a[%i, 0, 0] [1, 6, 6] [1, 1, 1]
      : memref<?x6x6xi32> to memref<6x6xi32, strided<[6, 1], offset: ?>>
    memref.copy %view, %tile : memref<6x6xi32, strided<[6, 1], offset: ?>> to memref<6x6xi32>
    scf.forall (%y, %x) in (6, 6) {
      %value = memref.load %tile[%x, %y] : memref<6x6xi32>
      memref.store %value, %a[%i, %y, %x] : memref<?x6x6xi32>
    }
  }
  return
}

// The size depends on the counter, and the elements are indices.
func.func @growing(%out: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.forall (%i) in (%n) {
    %size = arith.addi %i, %c1 : index
    %table = memref.alloc(%size) : memref<2x?xindex>
    %second = memref.subview %table[1, 0] [1, %size] [1, 1]
      : memref<2x?xindex> to memref<?xindex, strided<[1], offset: ?>>
    scf.for %k = %c0 to %size step %c1 {
      %square = arith.muli %k, %i : index
      memref.store %square, %second[%k] : memref<?xindex, strided<[1], offset: ?>>
    }
    %last = memref.load %table[%c1, %i] : memref<2x?xindex>
    %x = arith.index_cast %last : index to i32
    memref.store %x, %out[%i] : memref<?xi32>
    memref.dealloc %table : memref<2x?xindex>
  }
  return
}

// Two buffers take turns in a scan of each row.
func.func @swapped(%a: !m, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.forall (%i) in (%n) {
    %row = memref.subview %a[%i, 0] [1, %n] [1, 1] : !m to !row
    %one = memref.alloc(%n) : memref<?xi32>
    %other = memref.alloc(%n) : memref<?xi32>
    memref.copy %row, %one : !row to memref<?xi32>
    %r:2 = scf.for %level = %c0 to %c3 step %c1 iter_args(%from = %one, %to = %other)
        -> (memref<?xi32>, memref<?xi32>) {
      scf.forall (%j) in (%n) {
        %left = affine.max affine_map<(j, level) -> (j - level - 1, 0)>(%j, %level)
        %x = memref.load %from[%j] : memref<?xi32>
        %y = memref.load %from[%left] : memref<?xi32>
        %sum = arith.addi %x, %y : i32
        memref.store %sum, %to[%j] : memref<?xi32>
      }
      scf.yield %to, %from : memref<?xi32>, memref<?xi32>
    }
    memref.copy %r#0, %row : memref<?xi32> to !row
    memref.dealloc %one : memref<?xi32>
    memref.dealloc %other : memref<?xi32>
  }
  return
}

func.func @reshaped(%a: memref<?x4xi32>, %n: index) {
  scf.forall (%i) in (%n) {
    %large = memref.alloc(%n) : memref<4x?xi32>
    %flat = memref.collapse_shape %large [[0, 1]] : memref<4x?xi32> into memref<?xi32>
    %c2 = arith.constant 2 : index
    %at = affine.apply affine_map<(i)[n] -> (n * 2 + i)>(%i)[%n]
    %x = arith.index_cast %at : index to i32
    memref.store %x, %flat[%at] : memref<?xi32>
    %y = memref.load %large[%c2, %i] : memref<4x?xi32>
    memref.store %y, %a[%i, %c2] : memref<?x4xi32>
    memref.dealloc %large : memref<4x?xi32>
  }
  return
}
