!m = memref<?x2xi32>

func.func @rows(%counts: !m) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %rows = memref.dim %counts, %c0 : !m
  scf.forall (%i) in (%rows) {
    scf.forall (%j) in (2) {
      %old = memref.atomic_rmw addi %one, %counts[%i, %j] : (i32, !m) -> i32
    } {mapping = [#gpu.thread<x>]}
  }
  return
}

func.func @stated(%counts: !m) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %rows = memref.dim %counts, %c0 : !m
  scf.forall (%i) in (%rows) {
    scf.forall (%j) in (2) {
      %old = memref.atomic_rmw addi %one, %counts[%i, %j] : (i32, !m) -> i32
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#gpu.block<y>]}
  return
}

func.func @sum(%a: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %sum = affine.parallel (%i) = (0) to (symbol(%n)) reduce ("addf") -> f32 {
    %x = affine.load %a[%i] : memref<?xf32>
    affine.yield %x : f32
  }
  return %sum : f32
}

func.func @column_sums(%a: memref<?x?xi32>, %sums: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %a, %c0 : memref<?x?xi32>
  %columns = memref.dim %a, %c1 : memref<?x?xi32>
  affine.parallel (%j) = (0) to (symbol(%columns)) {
    %sum = affine.parallel (%i) = (0) to (symbol(%rows)) reduce ("addi") -> i32 {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      affine.yield %x : i32
    }
    %old = affine.load %sums[%j] : memref<?xi32>
    %new = arith.addi %old, %sum : i32
    affine.store %new, %sums[%j] : memref<?xi32>
  }
  return
}
