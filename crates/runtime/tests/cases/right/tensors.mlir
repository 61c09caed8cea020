func.func private @show(%tensor: tensor<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %tensor, %c0 : tensor<?x?xi32>
  %columns = tensor.dim %tensor, %c1 : tensor<?x?xi32>
  scf.for %row = %c0 to %rows step %c1 {
    scf.for %column = %c0 to %columns step %c1 {
      %element = tensor.extract %tensor[%row, %column] : tensor<?x?xi32>
      vector.print %element : i32 punctuation <comma>
    }
    vector.print punctuation <newline>
  }
  vector.print punctuation <newline>
  return
}

// Element [i, j] is 10 * i + j.
func.func private @grid(%rows: index, %columns: index) -> tensor<?x?xi32> {
  %grid = tensor.generate %rows, %columns {
  ^bb0(%i: index, %j: index):
    %index = affine.apply affine_map<(i, j) -> (10 * i + j)>(%i, %j)
    %element = arith.index_cast %index : index to i32
    tensor.yield %element : i32
  } : tensor<?x?xi32>
  return %grid : tensor<?x?xi32>
}

func.func @slices() {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %grid = call @grid(%c4, %c4) : (index, index) -> tensor<?x?xi32>
  %corners = tensor.extract_slice %grid[0, 0] [%c2, %c2] [3, 3] : tensor<?x?xi32> to tensor<?x?xi32>
  call @show(%corners) : (tensor<?x?xi32>) -> ()
  %column = tensor.extract_slice %grid[0, %c2] [4, 1] [1, 1] : tensor<?x?xi32> to tensor<4xi32>
  %changed = tensor.insert_slice %column into %grid[1, 0] [1, 4] [1, 1]
    : tensor<4xi32> into tensor<?x?xi32>
  call @show(%changed) : (tensor<?x?xi32>) -> ()
  return
}

func.func @reshapes() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %grid = call @grid(%c2, %c3) : (index, index) -> tensor<?x?xi32>
  %flat = tensor.collapse_shape %grid [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %tall = tensor.expand_shape %flat [[0, 1]] output_shape [%c3, %c2]
    : tensor<?xi32> into tensor<?x?xi32>
  call @show(%tall) : (tensor<?x?xi32>) -> ()
  %shape = arith.constant dense<[1, 6]> : tensor<2xi32>
  %row = tensor.reshape %grid(%shape) : (tensor<?x?xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  call @show(%row) : (tensor<?x?xi32>) -> ()
  %one = arith.constant dense<1.0> : tensor<f32>
  %bits = tensor.bitcast %one : tensor<f32> to tensor<i32>
  %element = tensor.extract %bits[] : tensor<i32>
  vector.print %element : i32
  return
}

func.func @pad_and_concat() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %grid = call @grid(%c2, %c2) : (index, index) -> tensor<?x?xi32>
  %padded = tensor.pad %grid low[%c1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %negative = arith.subi %c0, %j : index
    %element = arith.index_cast %negative : index to i32
    tensor.yield %element : i32
  } : tensor<?x?xi32> to tensor<?x?xi32>
  call @show(%padded) : (tensor<?x?xi32>) -> ()
  %nothing = tensor.empty(%c2, %c0) : tensor<?x?xi32>
  %joined = tensor.concat dim(1) %grid, %nothing, %grid
    : (tensor<?x?xi32>, tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  call @show(%joined) : (tensor<?x?xi32>) -> ()
  return
}

func.func @gather_and_scatter() {
  %c3 = arith.constant 3 : index
  %grid = call @grid(%c3, %c3) : (index, index) -> tensor<?x?xi32>
  %picked = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %columns = tensor.gather %grid[%picked] gather_dims([1])
    : (tensor<?x?xi32>, tensor<2x1xi32>) -> tensor<2x?xi32>
  %changed = tensor.scatter %columns into %grid[%picked] scatter_dims([0]) unique
    : (tensor<2x?xi32>, tensor<?x?xi32>, tensor<2x1xi32>) -> tensor<?x?xi32>
  call @show(%changed) : (tensor<?x?xi32>) -> ()
  return
}

func.func @arithmetic_on_whole_tensors() {
  %c2 = arith.constant 2 : index
  %grid = call @grid(%c2, %c2) : (index, index) -> tensor<?x?xi32>
  %square = arith.muli %grid, %grid : tensor<?x?xi32>
  %ones = math.ctpop %grid : tensor<?x?xi32>
  %is_same = arith.cmpi eq, %square, %grid : tensor<?x?xi32>
  %chosen = arith.select %is_same, %square, %ones : tensor<?x?xi1>, tensor<?x?xi32>
  call @show(%chosen) : (tensor<?x?xi32>) -> ()
  return
}

// No tensor here may change, though each is the destination of an op.
func.func @tensors_are_values() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %true = arith.constant true
  %seven = arith.constant 7 : i32
  %grid = call @grid(%c1, %c2) : (index, index) -> tensor<?x?xi32>
  %flat = tensor.collapse_shape %grid [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %unseen = tensor.insert %seven into %flat[%c0] : tensor<?xi32>
  %same = scf.if %true -> tensor<?x?xi32> {
    scf.yield %grid : tensor<?x?xi32>
  } else {
    scf.yield %grid : tensor<?x?xi32>
  }
  %also_unseen = tensor.insert %seven into %same[%c0, %c0] : tensor<?x?xi32>
  scf.for %i = %c0 to %c2 step %c1 {
    %changed = tensor.insert %seven into %grid[%c0, %i] : tensor<?x?xi32>
    func.call @show(%changed) : (tensor<?x?xi32>) -> ()
  }
  return
}

func.func @carried_tensors_swap() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %grid = call @grid(%c1, %c3) : (index, index) -> tensor<?x?xi32>
  %last:3 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %grid, %b = %grid, %kept = %grid)
      -> (tensor<?x?xi32>, tensor<?x?xi32>, tensor<?x?xi32>) {
    %changed = tensor.insert %seven into %a[%c0, %i] : tensor<?x?xi32>
    scf.yield %b, %changed, %kept : tensor<?x?xi32>, tensor<?x?xi32>, tensor<?x?xi32>
  }
  call @show(%last#0) : (tensor<?x?xi32>) -> ()
  call @show(%last#1) : (tensor<?x?xi32>) -> ()
  call @show(%last#2) : (tensor<?x?xi32>) -> ()
  return
}

func.func private @mark(%marks: tensor<?xi8>, %i: index) -> tensor<?xi8> {
  %one = arith.constant 1 : i8
  %marked = tensor.insert %one into %marks[%i] : tensor<?xi8>
  return %marked : tensor<?xi8>
}

// A copy for each insertion would move 10^11 elements.
func.func @insertions_happen_in_place() {
  %c0 = arith.constant 0 : index
  %c100 = arith.constant 100 : index
  %size = arith.constant 4000000 : index
  %true = arith.constant true
  %empty = tensor.empty(%size) : tensor<?xi8>
  %marked = scf.for %i = %c0 to %size step %c100 iter_args(%marks = %empty) -> tensor<?xi8> {
    %next = scf.if %true -> tensor<?xi8> {
      %changed = func.call @mark(%marks, %i) : (tensor<?xi8>, index) -> tensor<?xi8>
      scf.yield %changed : tensor<?xi8>
    } else {
      scf.yield %marks : tensor<?xi8>
    }
    scf.yield %next : tensor<?xi8>
  }
  %element = tensor.extract %marked[%c100] : tensor<?xi8>
  vector.print %element : i8
  return
}

func.func @shared_tensors() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %grid = call @grid(%c3, %c2) : (index, index) -> tensor<?x?xi32>
  %doubled = scf.forall (%i) in (2) shared_outs(%shared = %grid) -> tensor<?x?xi32> {
    %row = tensor.extract_slice %shared[%i, 0] [1, 2] [1, 1] : tensor<?x?xi32> to tensor<2xi32>
    %twice = arith.addi %row, %row : tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %twice into %shared[%i, 0] [1, 2] [1, 1]
        : tensor<2xi32> into tensor<?x?xi32>
    }
  }
  call @show(%doubled) : (tensor<?x?xi32>) -> ()
  call @show(%grid) : (tensor<?x?xi32>) -> ()
  return
}

func.func @to_a_buffer_and_back() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %grid = call @grid(%c1, %c2) : (index, index) -> tensor<?x?xi32>
  %buffer = bufferization.to_buffer %grid : tensor<?x?xi32> to memref<?x?xi32>
  %clone = bufferization.clone %buffer : memref<?x?xi32> to memref<?x?xi32>
  memref.store %seven, %clone[%c0, %c0] : memref<?x?xi32>
  %changed = bufferization.to_tensor %clone restrict : memref<?x?xi32> to tensor<?x?xi32>
  %copy = bufferization.alloc_tensor() copy(%grid) : tensor<?x?xi32>
  bufferization.materialize_in_destination %copy in writable %clone
    : (tensor<?x?xi32>, memref<?x?xi32>) -> ()
  %restored = bufferization.to_tensor %clone restrict : memref<?x?xi32> to tensor<?x?xi32>
  call @show(%changed) : (tensor<?x?xi32>) -> ()
  call @show(%restored) : (tensor<?x?xi32>) -> ()
  return
}
