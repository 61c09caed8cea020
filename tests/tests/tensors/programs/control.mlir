// Tensors that pass through loops, branches and calls.

!row = tensor<?xf32>
!grid = tensor<?x?xf32>

func.func @swap(%a: !row, %b: !row, %n: index) -> (!row, !row, !row) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %r:3 = scf.for %i = %c0 to %n step %c7 iter_args(%x = %a, %y = %b, %z = %a)
      -> (!row, !row, !row) {
    %sum = linalg.add ins(%x, %z : !row, !row) outs(%y : !row) -> !row
    scf.yield %y, %sum, %sum : !row, !row, !row
  }
  return %r#0, %r#1, %r#2 : !row, !row, !row
}

func.func @grow(%a: !row) -> !row {
  %c0 = arith.constant 0 : index
  %limit = arith.constant 50 : index
  %one = arith.constant dense<1.0> : tensor<1xf32>
  %grown = scf.while (%x = %a) : (!row) -> !row {
    %size = tensor.dim %x, %c0 : !row
    %is_short = arith.cmpi ult, %size, %limit : index
    scf.condition(%is_short) %x : !row
  } do {
  ^bb0(%x: !row):
    %negated = arith.negf %x : !row
    %longer = tensor.concat dim(0) %x, %one, %negated : (!row, tensor<1xf32>, !row) -> !row
    scf.yield %longer : !row
  }
  return %grown : !row
}

func.func @switch(%a: !row, %b: !row, %n: index) -> (!row, !row) {
  %twice = arith.addf %a, %a : !row
  %chosen = scf.index_switch %n -> !row
  case 1 {
    scf.yield %twice : !row
  }
  case 5 {
    %updated = linalg.mul ins(%b, %twice : !row, !row) outs(%twice : !row) -> !row
    scf.yield %updated : !row
  }
  default {
    scf.yield %b : !row
  }
  %c5 = arith.constant 5 : index
  %is_five = arith.cmpi eq, %n, %c5 : index
  %selected = arith.select %is_five, %a, %chosen : !row
  return %chosen, %selected : !row, !row
}

func.func @branches(%a: !row, %n: index) -> !row {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  cf.br ^head(%c0, %a : index, !row)
^head(%i: index, %x: !row):
  %goes_on = arith.cmpi ult, %i, %n : index
  %next = arith.addi %i, %c9 : index
  cf.cond_br %goes_on, ^body, ^done(%x : !row)
^body:
  %sum = arith.addf %x, %a : !row
  %is_last = arith.cmpi eq, %i, %c9 : index
  cf.cond_br %is_last, ^done(%sum : !row), ^head(%next, %sum : index, !row)
^done(%result: !row):
  return %result : !row
}

func.func @region_with_branches(%a: !row, %n: index) -> !row {
  %c5 = arith.constant 5 : index
  %is_small = arith.cmpi ult, %n, %c5 : index
  %result = scf.execute_region -> !row {
    %twice = arith.addf %a, %a : !row
    cf.cond_br %is_small, ^small, ^large
  ^small:
    scf.yield %twice : !row
  ^large:
    %square = arith.mulf %twice, %a : !row
    scf.yield %square : !row
  }
  return %result : !row
}

func.func @recursion(%a: !row, %n: index) -> !row {
  %c3 = arith.constant 3 : index
  %is_done = arith.cmpi ult, %n, %c3 : index
  %result = scf.if %is_done -> !row {
    scf.yield %a : !row
  } else {
    %less = arith.divui %n, %c3 : index
    %twice = arith.addf %a, %a : !row
    %inner = func.call @recursion(%twice, %less) : (!row, index) -> !row
    %sum = arith.addf %inner, %twice : !row
    scf.yield %sum : !row
  }
  %negated = arith.negf %result : !row
  return %negated : !row
}

func.func @affine_loop(%a: !row, %n: index) -> !row {
  %result = affine.for %i = 0 to %n step 8 iter_args(%x = %a) -> !row {
    %next = affine.if affine_set<(i) : (i - 9 >= 0)>(%i) -> !row {
      %sum = arith.addf %x, %a : !row
      affine.yield %sum : !row
    } else {
      %negated = arith.negf %x : !row
      affine.yield %negated : !row
    }
    affine.yield %next : !row
  }
  return %result : !row
}

// Blocks take tiles, threads take rows, and a loop takes steps of the sum.
func.func @tiled_twice(%a: !grid, %b: !grid, %c: !grid, %n: index) -> !grid {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %result = scf.forall (%i) = (0) to (%n) step (16) shared_outs(%out = %c) -> !grid {
    %height = affine.min affine_map<(i)[n] -> (16, n - i)>(%i)[%n]
    %tile = tensor.extract_slice %out[%i, 0] [%height, %n] [1, 1] : !grid to !grid
    %done = scf.forall (%j) in (%height) shared_outs(%rows = %tile) -> !grid {
      %row = arith.addi %i, %j : index
      %old = tensor.extract_slice %rows[%j, 0] [1, %n] [1, 1] : !grid to !row
      %new = scf.for %k = %c0 to %n step %c8 iter_args(%total = %old) -> !row {
        %depth = affine.min affine_map<(k)[n] -> (8, n - k)>(%k)[%n]
        %left = tensor.extract_slice %a[%row, %k] [1, %depth] [1, 1] : !grid to !row
        %right = tensor.extract_slice %b[%k, 0] [%depth, %n] [1, 1] : !grid to !grid
        %next = linalg.vecmat ins(%left, %right : !row, !grid) outs(%total : !row) -> !row
        scf.yield %next : !row
      }
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %new into %rows[%j, 0] [1, %n] [1, 1] : !row into !grid
      }
    } {mapping = [#gpu.thread<x>]}
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %done into %out[%i, 0] [%height, %n] [1, 1] : !grid into !grid
    }
  } {mapping = [#gpu.block<x>]}
  return %result : !grid
}

// A loop within each iteration carries a tensor that it can't update in place.
func.func @smoothed_rows(%a: tensor<?x12xi32>, %n: index) -> tensor<?x12xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %result = scf.forall (%i) in (%n) shared_outs(%out = %a) -> tensor<?x12xi32> {
    %row = tensor.extract_slice %a[%i, 0] [1, 12] [1, 1] : tensor<?x12xi32> to tensor<12xi32>
    %smooth = scf.for %k = %c0 to %c3 step %c1 iter_args(%x = %row) -> tensor<12xi32> {
      %head = tensor.extract_slice %x[0] [1] [1] : tensor<12xi32> to tensor<1xi32>
      %tail = tensor.extract_slice %x[1] [11] [1] : tensor<12xi32> to tensor<11xi32>
      %rolled = tensor.concat dim(0) %tail, %head
          : (tensor<11xi32>, tensor<1xi32>) -> tensor<12xi32>
      %sum = arith.addi %x, %rolled : tensor<12xi32>
      scf.yield %sum : tensor<12xi32>
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %smooth into %out[%i, 0] [1, 12] [1, 1]
          : tensor<12xi32> into tensor<?x12xi32>
    }
  }
  return %result : tensor<?x12xi32>
}

// Each iteration chooses between a new tensor and a constant.
func.func @branch_in_forall(%a: tensor<?x3xi32>, %n: index) -> tensor<?x3xi32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %otherwise = arith.constant dense<[4, 5, 6]> : tensor<3xi32>
  %result = scf.forall (%i) in (%n) shared_outs(%out = %a) -> tensor<?x3xi32> {
    %row = tensor.extract_slice %out[%i, 0] [1, 3] [1, 1] : tensor<?x3xi32> to tensor<3xi32>
    %first = tensor.extract %row[%c0] : tensor<3xi32>
    %is_positive = arith.cmpi sgt, %first, %zero : i32
    %new = scf.if %is_positive -> tensor<3xi32> {
      %square = arith.muli %row, %row : tensor<3xi32>
      scf.yield %square : tensor<3xi32>
    } else {
      scf.yield %otherwise : tensor<3xi32>
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[%i, 0] [1, 3] [1, 1]
          : tensor<3xi32> into tensor<?x3xi32>
    }
  }
  return %result : tensor<?x3xi32>
}

// Each iteration sums its row element by element, and writes two outputs.
func.func @scan_in_forall(%a: !grid, %b: !row, %n: index) -> (!grid, !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %r:2 = scf.forall (%i) in (%n) shared_outs(%sums = %a, %totals = %b) -> (!grid, !row) {
    %row = tensor.extract_slice %sums[%i, 0] [1, %n] [1, 1] : !grid to !row
    %s:2 = scf.for %j = %c0 to %n step %c1 iter_args(%x = %row, %total = %zero) -> (!row, f32) {
      %element = tensor.extract %x[%j] : !row
      %next = arith.addf %total, %element : f32
      %updated = tensor.insert %next into %x[%j] : !row
      scf.yield %updated, %next : !row, f32
    }
    %last = tensor.from_elements %s#1 : tensor<f32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s#0 into %sums[%i, 0] [1, %n] [1, 1] : !row into !grid
      tensor.parallel_insert_slice %last into %totals[%i] [1] [1] : tensor<f32> into !row
    }
  }
  return %r#0, %r#1 : !grid, !row
}

func.func @vectors_in_forall(%a: !grid, %b: !grid, %n: index) -> !grid {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %result = scf.forall (%i, %j) = (0, 0) to (%n, %n) step (2, 4) shared_outs(%out = %b) -> !grid {
    %height = affine.min affine_map<(i)[n] -> (2, n - i)>(%i)[%n]
    %width = affine.min affine_map<(j)[n] -> (4, n - j)>(%j)[%n]
    %tile = tensor.extract_slice %out[%i, %j] [%height, %width] [1, 1] : !grid to !grid
    %mask = vector.create_mask %height, %width : vector<2x4xi1>
    %x = vector.transfer_read %a[%j, %i], %zero {permutation_map = affine_map<(i, j) -> (j, i)>}
        : !grid, vector<2x4xf32>
    %y = vector.mask %mask {
      vector.transfer_read %tile[%c0, %c0], %zero {in_bounds = [true, true]}
          : !grid, vector<2x4xf32>
    } : vector<2x4xi1> -> vector<2x4xf32>
    %sum = arith.addf %x, %y : vector<2x4xf32>
    %new = vector.mask %mask {
      vector.transfer_write %sum, %tile[%c0, %c0] {in_bounds = [true, true]}
          : vector<2x4xf32>, !grid
    } : vector<2x4xi1> -> !grid
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[%i, %j] [%height, %width] [1, 1]
          : !grid into !grid
    }
  }
  return %result : !grid
}

func.func @parallel_sum_of_a_tensor(%a: !row, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %squares = arith.mulf %a, %a : !row
  %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init(%zero) -> f32 {
    %x = tensor.extract %squares[%i] : !row
    scf.reduce(%x : f32) {
    ^bb0(%p: f32, %q: f32):
      %both = arith.addf %p, %q : f32
      scf.reduce.return %both : f32
    }
  }
  return %sum : f32
}

// As MLIR's tiling leaves a product, with a padded tile.
func.func @tiled_on_the_host(%a: !grid, %b: !grid, %c: !grid, %n: index) -> !grid {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  %result = scf.for %i = %c0 to %n step %c16 iter_args(%out = %c) -> !grid {
    %height = affine.min affine_map<(i)[n] -> (16, n - i)>(%i)[%n]
    %missing = arith.subi %c16, %height : index
    %left = tensor.extract_slice %a[%i, 0] [%height, %n] [1, 1] : !grid to !grid
    %padded = tensor.pad %left nofold low[0, 0] high[%missing, 0] {
    ^bb0(%y: index, %x: index):
      tensor.yield %zero : f32
    } : !grid to tensor<16x?xf32>
    %zeros = tensor.splat %zero[%n] : tensor<16x?xf32>
    %product = linalg.matmul ins(%padded, %b : tensor<16x?xf32>, !grid)
        outs(%zeros : tensor<16x?xf32>) -> tensor<16x?xf32>
    %valid = tensor.extract_slice %product[0, 0] [%height, %n] [1, 1] : tensor<16x?xf32> to !grid
    %next = tensor.insert_slice %valid into %out[%i, 0] [%height, %n] [1, 1] : !grid into !grid
    scf.yield %next : !grid
  }
  return %result : !grid
}

func.func @parallel_loop_that_reduces_tensors(%a: !grid, %start: tensor<?xf32>, %n: index)
    -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init(%start) -> tensor<?xf32> {
    %row = tensor.extract_slice %a[%i, 0] [1, %n] [1, 1] : !grid to tensor<?xf32>
    scf.reduce(%row : tensor<?xf32>) {
    ^bb0(%p: tensor<?xf32>, %q: tensor<?xf32>):
      %both = arith.addf %p, %q : tensor<?xf32>
      scf.reduce.return %both : tensor<?xf32>
    }
  }
  return %sum : tensor<?xf32>
}

func.func @generate_from_slices(%a: !grid, %n: index) -> tensor<?xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %sums = tensor.generate %n {
  ^bb0(%i: index):
    %left = tensor.extract_slice %a[%i, 0] [1, %i] [1, 1] : !grid to tensor<?xf32>
    %sum = linalg.reduce { arith.addf } ins(%left : tensor<?xf32>) outs(%zero : tensor<f32>)
        dimensions = [0]
    %x = tensor.extract %sum[] : tensor<f32>
    tensor.yield %x : f32
  } : tensor<?xf32>
  return %sums : tensor<?xf32>
}

func.func private @halvings(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^again(%x, %zero : i32, i32)
^again(%rest: i32, %count: i32):
  %is_done = arith.cmpi sle, %rest, %one : i32
  %half = arith.shrsi %rest, %one : i32
  %more = arith.addi %count, %one : i32
  cf.cond_br %is_done, ^done, ^again(%half, %more : i32, i32)
^done:
  return %count : i32
}

func.func @callee_with_branches_in_a_body(%a: tensor<?xi32>) -> tensor<?xi32> {
  %counts = linalg.map ins(%a : tensor<?xi32>) outs(%a : tensor<?xi32>) (%x: i32, %old: i32) {
    %count = func.call @halvings(%x) : (i32) -> i32
    linalg.yield %count : i32
  }
  return %counts : tensor<?xi32>
}
