// Where tensors meet memrefs, and `linalg` on memrefs.

!row = tensor<?xf32>
!column = memref<?xf32, strided<[?], offset: ?>>

func.func @snapshot(%buffer: memref<?xf32>, %x: f32) -> !row {
  %before = bufferization.to_tensor %buffer : memref<?xf32> to !row
  linalg.fill ins(%x : f32) outs(%buffer : memref<?xf32>)
  %after = bufferization.to_tensor %buffer restrict writable : memref<?xf32> to !row
  %sum = arith.addf %before, %after : !row
  bufferization.materialize_in_destination %sum in writable %buffer : (!row, memref<?xf32>) -> ()
  return %before : !row
}

func.func @reverse_through_a_tensor(%buffer: memref<?xf32>, %n: index) {
  %old = bufferization.to_tensor %buffer restrict writable : memref<?xf32> to !row
  %new = tensor.generate %n {
  ^bb0(%i: index):
    %j = affine.apply affine_map<(i)[n] -> (n - 1 - i)>(%i)[%n]
    %x = tensor.extract %old[%j] : !row
    tensor.yield %x : f32
  } : !row
  bufferization.materialize_in_destination %new in writable %buffer : (!row, memref<?xf32>) -> ()
  return
}

func.func @buffer_with_a_layout(%a: !row, %out: memref<?xf32>) -> !row {
  %twice = arith.addf %a, %a : !row
  %buffer = bufferization.to_buffer %twice read_only : !row to !column
  linalg.copy ins(%buffer : !column) outs(%out : memref<?xf32>)
  %copy = bufferization.alloc_tensor() copy(%twice) : !row
  %result = bufferization.materialize_in_destination %a in %copy : (!row, !row) -> !row
  return %result : !row
}

func.func @columns(%a: memref<?x4xf32>, %b: memref<?x?xf32>, %n: index) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %first = memref.subview %a[0, 0] [%n, 1] [1, 1] : memref<?x4xf32> to memref<?xf32, strided<[4]>>
  scf.for %j = %c1 to %c3 step %c1 {
    %other = memref.subview %a[0, %j] [%n, 1] [1, 1]
        : memref<?x4xf32> to memref<?xf32, strided<[4], offset: ?>>
    linalg.matvec ins(%b, %first : memref<?x?xf32>, memref<?xf32, strided<[4]>>)
        outs(%other : memref<?xf32, strided<[4], offset: ?>>)
  }
  return
}

// The loads of one op must not see its stores to another output.
func.func @exchange(%a: memref<?xi32>, %b: memref<?xi32>) {
  linalg.generic {iterator_types = ["parallel"],
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>]}
      outs(%a, %b : memref<?xi32>, memref<?xi32>) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %y, %x : i32, i32
  }
  return
}

// A running sum: each step reads what the one before it wrote, through another view.
func.func @running_sums(%a: memref<40x3xf32>) {
  %earlier = memref.subview %a[0, 0] [39, 3] [1, 1]
      : memref<40x3xf32> to memref<39x3xf32, strided<[3, 1]>>
  %later = memref.subview %a[1, 0] [39, 3] [1, 1]
      : memref<40x3xf32> to memref<39x3xf32, strided<[3, 1], offset: 3>>
  linalg.generic {iterator_types = ["reduction", "parallel"],
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>]}
      ins(%earlier : memref<39x3xf32, strided<[3, 1]>>)
      outs(%later : memref<39x3xf32, strided<[3, 1], offset: 3>>) {
  ^bb0(%x: f32, %y: f32):
    %sum = arith.addf %x, %y : f32
    linalg.yield %sum : f32
  }
  return
}

// The second output records each value of the first, as a cumulative sum does.
func.func @scan(%a: tensor<?x?xf32>, %start: !row) -> (!row, tensor<?x?xf32>) {
  %totals, %sums = linalg.generic {iterator_types = ["parallel", "reduction"], indexing_maps = [
      affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>]}
      ins(%a : tensor<?x?xf32>) outs(%start, %a : !row, tensor<?x?xf32>) {
  ^bb0(%x: f32, %total: f32, %unused: f32):
    %sum = arith.addf %x, %total : f32
    linalg.yield %sum, %sum : f32, f32
  } -> (!row, tensor<?x?xf32>)
  return %totals, %sums : !row, tensor<?x?xf32>
}

// A transposed convolution adds each product to an element that others add to as well.
func.func @overlapping_outputs(%a: tensor<6x9xf32>, %taps: tensor<3xf32>, %b: tensor<6x19xf32>)
    -> tensor<6x19xf32> {
  %result = linalg.generic {iterator_types = ["parallel", "reduction", "reduction"],
      indexing_maps = [affine_map<(n, i, k) -> (n, i)>, affine_map<(n, i, k) -> (k)>,
                       affine_map<(n, i, k) -> (n, 2 * i + k)>]}
      ins(%a, %taps : tensor<6x9xf32>, tensor<3xf32>) outs(%b : tensor<6x19xf32>) {
  ^bb0(%x: f32, %tap: f32, %total: f32):
    %product = arith.mulf %x, %tap : f32
    %sum = arith.addf %total, %product : f32
    linalg.yield %sum : f32
  } -> tensor<6x19xf32>
  return %result : tensor<6x19xf32>
}

// Each element needs a temporary of its own.
func.func @arrays_in_a_body(%a: tensor<?x4xf32>, %b: !row) -> !row {
  %result = linalg.generic {iterator_types = ["parallel"], indexing_maps = [affine_map<(i) -> (i)>]}
      outs(%b : !row) {
  ^bb0(%start: f32):
    %i = linalg.index 0 : index
    %row = tensor.extract_slice %a[%i, 0] [1, 4] [1, 1] : tensor<?x4xf32> to tensor<4xf32>
    %init = tensor.from_elements %start : tensor<f32>
    %dot = linalg.dot ins(%row, %row : tensor<4xf32>, tensor<4xf32>) outs(%init : tensor<f32>)
        -> tensor<f32>
    %number = tensor.extract %dot[] : tensor<f32>
    linalg.yield %number : f32
  } -> !row
  return %result : !row
}

func.func @pack_on_memrefs(%a: memref<7x8xf32>, %packed: memref<2x2x4x4xf32>, %x: f32) {
  %t = bufferization.to_tensor %a : memref<7x8xf32> to tensor<7x8xf32>
  %e = tensor.empty() : tensor<2x2x4x4xf32>
  %p = linalg.pack %t padding_value(%x : f32) inner_dims_pos = [1, 0] inner_tiles = [4, 4]
      into %e : tensor<7x8xf32> -> tensor<2x2x4x4xf32>
  bufferization.materialize_in_destination %p in writable %packed
      : (tensor<2x2x4x4xf32>, memref<2x2x4x4xf32>) -> ()
  return
}

memref.global "private" constant @turns : memref<3xcomplex<f32>> =
    dense<[(1.0, 2.0), (3.0, -4.0), (0.0, 5.0)]>

func.func @table_of_complex_numbers(%out: memref<3xf32>) {
  scf.forall (%i) in (3) {
    %turns = memref.get_global @turns : memref<3xcomplex<f32>>
    %turn = memref.load %turns[%i] : memref<3xcomplex<f32>>
    %part = complex.im %turn : complex<f32>
    memref.store %part, %out[%i] : memref<3xf32>
  }
  return
}
