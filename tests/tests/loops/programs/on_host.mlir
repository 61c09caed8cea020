!m = memref<?x?xi32>

func.func private @printI64(i64)

// Its inner loop is a kernel all the same.
func.func @prints(%a: !m, %n: index) {
  scf.forall (%i) in (%n) {
    vector.print %i : index
    scf.forall (%j) in (%n) {
      %x = arith.index_cast %j : index to i32
      memref.store %x, %a[%i, %j] : !m
    }
  }
  return
}

func.func @external(%n: index) {
  scf.forall (%i) in (%n) {
    %x = arith.index_cast %i : index to i64
    func.call @printI64(%x) : (i64) -> ()
  }
  return
}

func.func private @count_down(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %is_large = arith.cmpi sgt, %x, %one : i32
  %result = scf.if %is_large -> i32 {
    %less = arith.subi %x, %one : i32
    %rest = func.call @count_down(%less) : (i32) -> i32
    scf.yield %rest : i32
  } else {
    scf.yield %x : i32
  }
  return %result : i32
}

func.func @recursive(%a: memref<?xi32>, %n: index) {
  scf.forall (%i) in (%n) {
    %x = memref.load %a[%i] : memref<?xi32>
    %y = func.call @count_down(%x) : (i32) -> i32
    memref.store %y, %a[%i] : memref<?xi32>
  }
  return
}

func.func @size_from_memory(%a: memref<?xi32>, %n: index) {
  scf.forall (%i) in (%n) {
    %x = memref.load %a[%i] : memref<?xi32>
    %last = arith.muli %x, %x : i32
    %at = arith.index_cast %last : i32 to index
    %size = affine.apply affine_map<(at) -> (at + 1)>(%at)
    %buffer = memref.alloc(%size) : memref<?xi32>
    memref.store %last, %buffer[%at] : memref<?xi32>
    %y = memref.load %buffer[%at] : memref<?xi32>
    memref.store %y, %a[%i] : memref<?xi32>
    memref.dealloc %buffer : memref<?xi32>
  }
  return
}

func.func @carried_allocation(%a: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.forall (%i) in (%n) {
    %first = memref.alloca() : memref<i32>
    %x = memref.load %a[%i] : memref<?xi32>
    memref.store %x, %first[] : memref<i32>
    %last = scf.for %k = %c0 to %i step %c1 iter_args(%old = %first) -> memref<i32> {
      %new = memref.alloc() : memref<i32>
      memref.store %x, %new[] : memref<i32>
      %y = memref.load %old[] : memref<i32>
      %sum = memref.atomic_rmw addi %y, %new[] : (i32, memref<i32>) -> i32
      scf.yield %new : memref<i32>
    }
    %z = memref.load %last[] : memref<i32>
    memref.store %z, %a[%i] : memref<?xi32>
  }
  return
}

func.func @wide_index(%a: memref<?xi32>, %n: index) {
  %large = arith.constant 6000000000 : index
  scf.forall (%i) = (1) to (%n) step (1) {
    %rest = arith.remui %large, %i : index
    %x = arith.index_cast %rest : index to i32
    memref.store %x, %a[%i] : memref<?xi32>
  }
  return
}

// The second loop keeps only the low bits of its product, so it is a kernel.
func.func @hashes(%a: memref<?xi32>, %b: memref<?xi32>, %n: index) {
  scf.forall (%i) in (%n) {
    %hash = affine.apply affine_map<(i) -> ((i * 1103515245) mod 1009)>(%i)
    %x = arith.index_cast %hash : index to i32
    memref.store %x, %a[%i] : memref<?xi32>
  }
  scf.forall (%i) in (%n) {
    %hash = affine.apply affine_map<(i) -> (i * 1103515245 + 12345)>(%i)
    %x = arith.index_cast %hash : index to i32
    memref.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @wide_sum() -> index {
  %c1 = arith.constant 1 : index
  %from = arith.constant 2000000000 : index
  %to = arith.constant 2000000003 : index
  %sum = scf.parallel (%i) = (%from) to (%to) step (%c1) init (%c1) -> index {
    scf.reduce(%i : index) {
    ^bb0(%p: index, %q: index):
      %both = arith.addi %p, %q : index
      scf.reduce.return %both : index
    }
  }
  return %sum : index
}
