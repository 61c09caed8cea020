!m = memref<?x?xi32>
!column = memref<?xi32, strided<[?], offset: ?>>

memref.global "private" constant @table : memref<4xi32> = dense<[3, 1, 4, 1]>
memref.global "private" @state : memref<1xi32> = dense<0>

func.func private @magnitude(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %is_negative = arith.cmpi slt, %x, %zero : i32
  cf.cond_br %is_negative, ^negative, ^positive
^negative:
  %minus = arith.subi %zero, %x : i32
  return %minus : i32
^positive:
  return %x : i32
}

func.func private @rectify(%column: !column) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %column, %c0 : !column
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %x = affine.load %column[%i] : !column
    %y = func.call @magnitude(%x) : (i32) -> i32
    affine.store %y, %column[%i] : !column
  }
  return
}

// The host calls the function too.
func.func @calls(%a: !m, %b: memref<?xi32>, %n: index) {
  scf.forall (%j) in (%n) {
    %column = memref.subview %a[0, %j] [%n, 1] [1, 1] : !m to !column
    func.call @rectify(%column) : (!column) -> ()
  }
  %all = memref.cast %b : memref<?xi32> to !column
  func.call @rectify(%all) : (!column) -> ()
  return
}

func.func @globals(%a: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %table = memref.get_global @table : memref<4xi32>
  %state = memref.get_global @state : memref<1xi32>
  %size = arith.index_cast %n : index to i32
  memref.store %size, %state[%c0] : memref<1xi32>
  scf.forall (%i) in (%n) {
    %again = memref.get_global @state : memref<1xi32>
    %at = affine.apply affine_map<(i) -> (i mod 4)>(%i)
    %x = memref.load %table[%at] : memref<4xi32>
    %y = memref.load %again[%c0] : memref<1xi32>
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %a[%i] : memref<?xi32>
  }
  return
}

// Vectors from the host are too wide for arguments.
func.func @vectors(%a: memref<?x8xi32>, %b: memref<8xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %size = arith.index_cast %n : index to i32
  %splat = vector.broadcast %size : i32 to vector<8xi32>
  %bias = vector.load %b[%c0] : memref<8xi32>, vector<8xi32>
  scf.forall (%i) in (%n) {
    %row = vector.transfer_read %a[%i, %c0], %size : memref<?x8xi32>, vector<8xi32>
    %scaled = arith.muli %row, %splat : vector<8xi32>
    %sum = arith.addi %scaled, %bias : vector<8xi32>
    vector.transfer_write %sum, %a[%i, %c0] : vector<8xi32>, memref<?x8xi32>
  }
  return
}

func.func @strided_copy(%a: !m, %b: !m, %n: index) {
  scf.forall (%i) in (%n) {
    %x = arith.index_cast %i : index to i32
    memref.store %x, %a[%i, %i] : !m
  }
  %turned = memref.transpose %a (i, j) -> (j, i) : !m to memref<?x?xi32, strided<[1, ?]>>
  memref.copy %turned, %b : memref<?x?xi32, strided<[1, ?]>> to !m
  return
}
