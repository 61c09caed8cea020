#block_x = #gpu.loop_dim_map<processor = block_x, map = (d) -> (d), bound = (d) -> (d)>
#thread_x = #gpu.loop_dim_map<processor = thread_x, map = (d) -> (d), bound = (d) -> (d)>
#thread_y = #gpu.loop_dim_map<processor = thread_y, map = (d) -> (d), bound = (d) -> (d)>
#sequential = #gpu.loop_dim_map<processor = sequential, map = (d) -> (d), bound = (d) -> (d)>
!m = memref<?x?xi32>
!tile = memref<4x8xi32, #gpu.address_space<workgroup>>

func.func @axes(%a: memref<?x4x8xi32>, %sums: memref<?x8xi32>, %n: index) {
  scf.forall (%i) in (%n) {
    %tile = memref.alloc() : !tile
    scf.forall (%y, %x) in (4, 8) {
      %value = memref.load %a[%i, %y, %x] : memref<?x4x8xi32>
      memref.store %value, %tile[%y, %x] : !tile
    } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
    scf.forall (%x) in (7) {
      %y = affine.apply affine_map<(x) -> (x mod 4)>(%x)
      %value = memref.load %tile[%y, %x] : !tile
      %old = memref.atomic_rmw addi %value, %sums[%i, %x] : (i32, memref<?x8xi32>) -> i32
    } {mapping = [#gpu.thread<x>]}
    memref.dealloc %tile : !tile
  } {mapping = [#gpu.block<z>]}
  return
}

func.func @digits_and_warps(%a: memref<?x2x3x4xi32>, %n: index) {
  scf.forall (%i, %j) in (%n, 2) {
    scf.forall (%w) in (3) {
      scf.forall (%l) in (4) {
        %x = arith.index_cast %l : index to i32
        %old = memref.atomic_rmw addi %x, %a[%i, %j, %w, %l] : (i32, memref<?x2x3x4xi32>) -> i32
      } {mapping = [#gpu.lane<linear_dim_0>]}
    } {mapping = [#gpu.warp<x>]}
  } {mapping = [#gpu.block<linear_dim_1>, #gpu.block<linear_dim_0>]}
  return
}

func.func @only_threads(%a: !m, %n: index) {
  scf.forall (%i, %j) in (%n, %n) {
    %x = arith.index_cast %j : index to i32
    %old = memref.atomic_rmw addi %x, %a[%i, %j] : (i32, !m) -> i32
  } {mapping = [#gpu.thread<x>, #gpu.thread<z>]}
  return
}

func.func @mixed_with_a_sum(%a: memref<?x3x5x2xi32>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %one = arith.constant 1 : i32
  %sum = scf.parallel (%i, %j, %k, %l) = (%c0, %c0, %c0, %c0) to (%n, %c3, %c5, %c2)
      step (%c1, %c1, %c1, %c1) init (%one) -> i32 {
    %x = memref.load %a[%i, %j, %k, %l] : memref<?x3x5x2xi32>
    scf.reduce(%x : i32) {
    ^bb0(%p: i32, %q: i32):
      %both = arith.addi %p, %q : i32
      scf.reduce.return %both : i32
    }
  } {mapping = [#block_x, #thread_y, #thread_x, #sequential]}
  return %sum : i32
}

func.func @only_blocks(%a: !m, %n: index) {
  scf.forall (%i) in (%n) {
    scf.forall (%j) in (%n) {
      %x = arith.index_cast %j : index to i32
      %old = memref.atomic_rmw addi %x, %a[%i, %j] : (i32, !m) -> i32
    }
  } {mapping = [#gpu.block<y>]}
  return
}
