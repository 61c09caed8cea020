func.func private @show(%tensor: tensor<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %all = vector.transfer_read %tensor[%c0, %c0], %zero : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %all : vector<2x2xi32>
  return
}

func.func @products_add_to_their_init() {
  %a = arith.constant dense<[[1, 2], [3, -1]]> : tensor<2x2xi8>
  %init = arith.constant dense<100> : tensor<2x2xi32>
  %signed = linalg.matmul ins(%a, %a : tensor<2x2xi8>, tensor<2x2xi8>)
    outs(%init : tensor<2x2xi32>) -> tensor<2x2xi32>
  call @show(%signed) : (tensor<2x2xi32>) -> ()
  %unsigned = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %a : tensor<2x2xi8>, tensor<2x2xi8>) outs(%init : tensor<2x2xi32>) -> tensor<2x2xi32>
  call @show(%unsigned) : (tensor<2x2xi32>) -> ()
  %no_columns = tensor.empty() : tensor<2x0xi32>
  %no_rows = tensor.empty() : tensor<0x2xi32>
  %unchanged = linalg.matmul ins(%no_columns, %no_rows : tensor<2x0xi32>, tensor<0x2xi32>)
    outs(%init : tensor<2x2xi32>) -> tensor<2x2xi32>
  call @show(%unchanged) : (tensor<2x2xi32>) -> ()
  return
}

func.func @strided_and_dilated_pooling() {
  %input = arith.constant dense<[[[1, 5, 2, 9, 3], [8, 0, 4, 0, 6]]]> : tensor<1x2x5xi32>
  %window = tensor.empty() : tensor<2xi32>
  %init = arith.constant dense<0> : tensor<1x2x2xi32>
  %pooled = linalg.pooling_ncw_max
    {strides = dense<2> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
    ins(%input, %window : tensor<1x2x5xi32>, tensor<2xi32>)
    outs(%init : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  %matrix = tensor.collapse_shape %pooled [[0, 1], [2]] : tensor<1x2x2xi32> into tensor<2x2xi32>
  call @show(%matrix) : (tensor<2x2xi32>) -> ()
  return
}

func.func @maximum_with_its_position() {
  %input = arith.constant dense<[3, 9, 4]> : tensor<3xi32>
  %init = arith.constant dense<0> : tensor<i32>
  %best:2 = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> ()>],
    iterator_types = ["reduction"]
  } ins(%input : tensor<3xi32>) outs(%init, %init : tensor<i32>, tensor<i32>) {
  ^bb0(%in: i32, %maximum: i32, %position: i32):
    %index = linalg.index 0 : index
    %is_better = arith.cmpi sgt, %in, %maximum : i32
    %next:2 = scf.if %is_better -> (i32, i32) {
      %here = arith.index_cast %index : index to i32
      scf.yield %in, %here : i32, i32
    } else {
      scf.yield %maximum, %position : i32, i32
    }
    linalg.yield %next#0, %next#1 : i32, i32
  } -> (tensor<i32>, tensor<i32>)
  %maximum = tensor.extract %best#0[] : tensor<i32>
  %position = tensor.extract %best#1[] : tensor<i32>
  vector.print %maximum : i32
  vector.print %position : i32
  return
}

func.func @primitives() {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %zeros = arith.constant dense<0> : tensor<2xi32>
  %empty = tensor.empty() : tensor<2x2xi32>
  %turned = linalg.transpose ins(%a : tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>)
    permutation = [1, 0]
  %sums = linalg.reduce { arith.addi } ins(%turned : tensor<2x2xi32>) outs(%zeros : tensor<2xi32>)
    dimensions = [1]
  %wide = linalg.broadcast ins(%sums : tensor<2xi32>) outs(%empty : tensor<2x2xi32>)
    dimensions = [1]
  %less = linalg.map { arith.subi } ins(%wide, %turned : tensor<2x2xi32>, tensor<2x2xi32>)
    outs(%turned : tensor<2x2xi32>)
  call @show(%less) : (tensor<2x2xi32>) -> ()
  return
}

func.func @on_memrefs() {
  %two = arith.constant 2 : i32
  %buffer = memref.alloc() : memref<2x2xi32>
  linalg.fill ins(%two : i32) outs(%buffer : memref<2x2xi32>)
  %column = memref.subview %buffer[0, 1] [2, 1] [1, 1]
    : memref<2x2xi32> to memref<2xi32, strided<[2], offset: 1>>
  linalg.mul ins(%column, %two : memref<2xi32, strided<[2], offset: 1>>, i32)
    outs(%column : memref<2xi32, strided<[2], offset: 1>>)
  %tensor = bufferization.to_tensor %buffer restrict : memref<2x2xi32> to tensor<2x2xi32>
  call @show(%tensor) : (tensor<2x2xi32>) -> ()
  return
}

func.func @pack_and_unpack() {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %plain = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %tiles = tensor.empty() : tensor<2x2xi32>
  %packed = linalg.pack %plain padding_value(%nine : i32) inner_dims_pos = [0] inner_tiles = [2]
    into %tiles : tensor<3xi32> -> tensor<2x2xi32>
  call @show(%packed) : (tensor<2x2xi32>) -> ()
  %row = tensor.empty() : tensor<3xi32>
  %again = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [2]
    into %row : tensor<2x2xi32> -> tensor<3xi32>
  %all = vector.transfer_read %again[%c0], %nine : tensor<3xi32>, vector<3xi32>
  vector.print %all : vector<3xi32>
  return
}

func.func @softmax_of_large_numbers() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %input = arith.constant dense<[[1000.0, 0.0], [1000.0, 1.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %shares = linalg.softmax dimension(0) ins(%input : tensor<2x2xf32>)
    outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %all = vector.transfer_read %shares[%c0, %c0], %zero : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %all : vector<2x2xf32>
  return
}

func.func @random_numbers() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f64
  %thousand = arith.constant 1000.0 : f64
  %seed = arith.constant 42 : i32
  %empty = tensor.empty() : tensor<2x2xi32>
  %numbers = linalg.fill_rng_2d ins(%zero, %thousand, %seed : f64, f64, i32)
    outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  call @show(%numbers) : (tensor<2x2xi32>) -> ()
  return
}
