!m = memref<?x?xi32>

func.func @steps_and_negative_bounds(%a: !m, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %low = arith.subi %c0, %n : index
  scf.parallel (%i, %j) = (%low, %c1) to (%c0, %n) step (%c3, %c1) {
    %row = arith.addi %i, %n : index
    %x = arith.index_cast %i : index to i32
    memref.store %x, %a[%j, %row] : !m
  }
  // Two empty ranges, whose lengths have a positive product.
  scf.parallel (%i, %j) = (%n, %n) to (%c0, %c0) step (%c1, %c1) {
    %x = arith.constant 99 : i32
    memref.store %x, %a[%c0, %c0] : !m
  }
  return
}

func.func @five_dimensions(%a: memref<2x3x?x2x3xi32>, %b: memref<3x2x?x3x2xi32>, %n: index) {
  scf.forall (%i, %j, %k, %l, %m) in (2, 3, %n, 2, 3) {
    %x = memref.load %a[%i, %j, %k, %l, %m] : memref<2x3x?x2x3xi32>
    memref.store %x, %b[%m, %l, %k, %j, %i] : memref<3x2x?x3x2xi32>
  }
  return
}

func.func @tiles(%a: !m, %n: index) {
  affine.parallel (%ti, %tj) = (0, 0) to (symbol(%n), symbol(%n)) step (8, 6) {
    affine.parallel (%i) = (%ti) to (min(%ti + 8, symbol(%n))) {
      affine.parallel (%j) = (max(%tj, 1)) to (min(%tj + 6, symbol(%n))) step (2) {
        %x = affine.load %a[%i, %j] : !m
        %y = arith.addi %x, %x : i32
        affine.store %y, %a[%i, %j] : !m
      }
    }
  }
  return
}

func.func @triangle(%a: !m, %n: index) {
  scf.forall (%i) in (%n) {
    scf.forall (%j) in (%i) {
      %x = memref.load %a[%i, %j] : !m
      memref.store %x, %a[%j, %i] : !m
    }
  }
  return
}

func.func @guarded_chunks(%a: memref<?xi32>, %n: index) {
  %chunk = affine.apply affine_map<()[n] -> (n ceildiv 4)>()[%n]
  scf.forall (%part) in (4) {
    %from = arith.muli %part, %chunk : index
    %end = arith.addi %from, %chunk : index
    %to = arith.minsi %end, %n : index
    %has_any = arith.cmpi slt, %from, %n : index
    scf.if %has_any {
      scf.forall (%i) = (%from) to (%to) step (1) {
        %x = arith.index_cast %part : index to i32
        %old = memref.atomic_rmw addi %x, %a[%i] : (i32, memref<?xi32>) -> i32
      }
    }
  }
  return
}

func.func @no_dimensions(%a: memref<i32>) {
  scf.forall () in () {
    %x = arith.constant 7 : i32
    memref.store %x, %a[] : memref<i32>
  }
  return
}
