func.func private @printMemrefI32(memref<*xi32>)

memref.global constant @digits : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func @transposed() {
  %m = memref.get_global @digits : memref<2x3xi32>
  %t = memref.transpose %m (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
  %t_any = memref.cast %t : memref<3x2xi32, strided<[1, 3]>> to memref<*xi32>
  call @printMemrefI32(%t_any) : (memref<*xi32>) -> ()
  return
}

func.func @split_and_merged() {
  %m = memref.get_global @digits : memref<2x3xi32>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x3xi32> into memref<6xi32>
  %deep = memref.expand_shape %flat [[0, 1, 2]] output_shape [3, 1, 2]
    : memref<6xi32> into memref<3x1x2xi32>
  %deep_any = memref.cast %deep : memref<3x1x2xi32> to memref<*xi32>
  call @printMemrefI32(%deep_any) : (memref<*xi32>) -> ()
  return
}

func.func @a_row_backwards() {
  %m = memref.get_global @digits : memref<2x3xi32>
  %row = memref.subview %m[1, 2] [1, 3] [1, -1]
    : memref<2x3xi32> to memref<3xi32, strided<[-1], offset: 5>>
  %row_any = memref.cast %row : memref<3xi32, strided<[-1], offset: 5>> to memref<*xi32>
  call @printMemrefI32(%row_any) : (memref<*xi32>) -> ()
  return
}

func.func @reshaped_to_an_unknown_rank() {
  %m = memref.get_global @digits : memref<2x3xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %shape = memref.alloca(%c1) : memref<?xindex>
  memref.store %c6, %shape[%c0] : memref<?xindex>
  %any = memref.reshape %m(%shape) : (memref<2x3xi32>, memref<?xindex>) -> memref<*xi32>
  %rank = memref.rank %any : memref<*xi32>
  %size = memref.dim %any, %c0 : memref<*xi32>
  vector.print %rank : index
  vector.print %size : index
  return
}

func.func @grown() {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %small = memref.alloc() : memref<2xi32>
  memref.store %seven, %small[%c1] : memref<2xi32>
  %large = memref.realloc %small : memref<2xi32> to memref<9xi32>
  %x = memref.load %large[%c1] : memref<9xi32>
  vector.print %x : i32
  memref.dealloc %large : memref<9xi32>
  return
}

func.func @a_memref_in_a_memref() {
  %m = memref.get_global @digits : memref<2x3xi32>
  %c1 = arith.constant 1 : index
  %cell = memref.alloca() : memref<memref<2x3xi32>>
  memref.store %m, %cell[] : memref<memref<2x3xi32>>
  %same = memref.load %cell[] : memref<memref<2x3xi32>>
  %x = memref.load %same[%c1, %c1] : memref<2x3xi32>
  vector.print %x : i32
  return
}

func.func @transfers() {
  %m = memref.get_global @digits : memref<2x3xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %mask = arith.constant dense<[[true, false, true], [true, true, true]]> : vector<2x3xi1>
  %v = vector.transfer_read %m[%c0, %c1], %pad, %mask
    {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x3xi32>, vector<3x2xi32>
  vector.print %v : vector<3x2xi32>
  return
}

func.func @copy_within_a_buffer_and_free_its_base() {
  %c0 = arith.constant 0 : index
  %numbers = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %all = memref.alloc() : memref<4xi32>
  vector.store %numbers, %all[%c0] : memref<4xi32>, vector<4xi32>
  %even = memref.subview %all[0] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2]>>
  %odd = memref.subview %all[1] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
  memref.copy %even, %odd : memref<2xi32, strided<[2]>> to memref<2xi32, strided<[2], offset: 1>>
  memref.copy %all, %all : memref<4xi32> to memref<4xi32>
  %copied = vector.load %all[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %copied : vector<4xi32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %odd
    : memref<2xi32, strided<[2], offset: 1>> -> memref<i32>, index, index, index
  memref.dealloc %base : memref<i32>
  return
}

// A buffer that is listed twice is freed once. The other two stay alive.
func.func @dealloc_spares_what_is_retained_or_not_owned() {
  %yes = arith.constant true
  %no = arith.constant false
  %twice = memref.alloc() : memref<i1>
  %kept = memref.alloc() : memref<i1>
  %borrowed = memref.alloc() : memref<i1>
  %owned:2 = bufferization.dealloc
      (%twice, %twice, %kept, %borrowed : memref<i1>, memref<i1>, memref<i1>, memref<i1>)
      if (%yes, %yes, %yes, %no) retain (%kept, %borrowed : memref<i1>, memref<i1>)
  memref.store %yes, %kept[] : memref<i1>
  memref.store %yes, %borrowed[] : memref<i1>
  vector.print %owned#0 : i1
  vector.print %owned#1 : i1
  return
}

memref.global constant @sparse : memref<2x2xi32> = sparse<[[1, 0], [0, 1]], [7, 8]>

func.func @sparse_constants() {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @sparse : memref<2x2xi32>
  %loaded = vector.load %m[%c0, %c0] : memref<2x2xi32>, vector<2x2xi32>
  vector.print %loaded : vector<2x2xi32>
  %direct = arith.constant sparse<[1, 3], 2.5> : vector<4xf32>
  vector.print %direct : vector<4xf32>
  return
}
