// Element types beyond the usual ones, and tensors of rank 0 or of no rank.

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
!complex = tensor<?x?xcomplex<f32>>

func.func @complex_product(%re: tensor<?x?xf32>, %im: tensor<?x?xf32>, %n: index)
    -> (!complex, !complex) {
  %empty = tensor.empty(%n, %n) : !complex
  %z = linalg.map ins(%re, %im : tensor<?x?xf32>, tensor<?x?xf32>) outs(%empty : !complex)
      (%x: f32, %y: f32, %unused: complex<f32>) {
    %both = complex.create %x, %y : complex<f32>
    linalg.yield %both : complex<f32>
  }
  %start = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %filled = linalg.fill ins(%start : complex<f32>) outs(%empty : !complex) -> !complex
  %product = linalg.matmul ins(%z, %z : !complex, !complex) outs(%filled : !complex) -> !complex
  %turned = linalg.transpose ins(%product : !complex) outs(%empty : !complex) permutation = [1, 0]
  return %product, %turned : !complex, !complex
}

func.func @complex_constants(%re: f32) -> tensor<6xcomplex<f32>> {
  %listed = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %same = arith.constant dense<(5.0, 6.0)> : tensor<2xcomplex<f32>>
  %z = complex.create %re, %re : complex<f32>
  %splat = tensor.splat %z : tensor<2xcomplex<f32>>
  %all = tensor.concat dim(0) %listed, %same, %splat
      : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>)
      -> tensor<6xcomplex<f32>>
  return %all : tensor<6xcomplex<f32>>
}

func.func @unsigned(%a: tensor<?x?xui8>, %n: index)
    -> (tensor<?x?xui8>, tensor<?x?xi8>, tensor<?xui8>, tensor<?x4xui8>) {
  %empty = tensor.empty(%n, %n) : tensor<?x?xui8>
  %turned = linalg.transpose ins(%a : tensor<?x?xui8>) outs(%empty : tensor<?x?xui8>)
      permutation = [1, 0]
  %signless = tensor.bitcast %turned : tensor<?x?xui8> to tensor<?x?xi8>
  %twice = arith.addi %signless, %signless : tensor<?x?xi8>
  %again = tensor.bitcast %twice : tensor<?x?xi8> to tensor<?x?xui8>
  %flat = tensor.collapse_shape %again [[0, 1]] : tensor<?x?xui8> into tensor<?xui8>
  %list = arith.constant dense<[200, 1, 2, 255]> : tensor<4xui8>
  %rows = tensor.empty(%n) : tensor<?x4xui8>
  %table = linalg.broadcast ins(%list : tensor<4xui8>) outs(%rows : tensor<?x4xui8>)
      dimensions = [0]
  return %turned, %signless, %flat, %table
      : tensor<?x?xui8>, tensor<?x?xi8>, tensor<?xui8>, tensor<?x4xui8>
}

// As front ends leave unsigned numbers: casts of whole tensors, and of elements.
func.func @unrealized_casts(%a: tensor<?xui16>, %b: tensor<?xsi32>) -> tensor<?xui16> {
  %signless = builtin.unrealized_conversion_cast %a : tensor<?xui16> to tensor<?xi16>
  %sum = linalg.map ins(%signless, %b : tensor<?xi16>, tensor<?xsi32>)
      outs(%signless : tensor<?xi16>) (%x: i16, %y: si32, %unused: i16) {
    %wide = builtin.unrealized_conversion_cast %y : si32 to i32
    %narrow = arith.trunci %wide : i32 to i16
    %both = arith.addi %x, %narrow : i16
    linalg.yield %both : i16
  }
  %unsigned = builtin.unrealized_conversion_cast %sum : tensor<?xi16> to tensor<?xui16>
  return %unsigned : tensor<?xui16>
}

func.func @masks(%a: tensor<?x?xi1>, %b: tensor<?x?xi1>, %n: index)
    -> (tensor<?x?xi1>, tensor<?x5xi1>) {
  %paths = linalg.matmul ins(%a, %b : tensor<?x?xi1>, tensor<?x?xi1>) outs(%a : tensor<?x?xi1>)
      -> tensor<?x?xi1>
  %list = arith.constant dense<[true, false, false, true, true]> : tensor<5xi1>
  %empty = tensor.empty(%n) : tensor<?x5xi1>
  %table = linalg.broadcast ins(%list : tensor<5xi1>) outs(%empty : tensor<?x5xi1>) dimensions = [0]
  return %paths, %table : tensor<?x?xi1>, tensor<?x5xi1>
}

func.func @nibbles(%a: tensor<?x5xi32>, %x: tensor<5xf32>, %y: tensor<?xf32>, %n: index)
    -> tensor<?xf32> {
  %narrow = arith.trunci %a : tensor<?x5xi32> to tensor<?x5xi4>
  %list = arith.constant dense<[-8, 7, 1, -1, 3]> : tensor<5xi4>
  %empty = tensor.empty(%n) : tensor<?x5xi4>
  %offsets = linalg.broadcast ins(%list : tensor<5xi4>) outs(%empty : tensor<?x5xi4>)
      dimensions = [0]
  %weights = arith.addi %narrow, %offsets : tensor<?x5xi4>
  %result = linalg.matvec ins(%weights, %x : tensor<?x5xi4>, tensor<5xf32>)
      outs(%y : tensor<?xf32>) -> tensor<?xf32>
  return %result : tensor<?xf32>
}

func.func @quantized(%a: tensor<?x?xi8>, %b: tensor<?x?xi8>, %c: tensor<?x?xi32>, %zero: i32)
    -> tensor<?x?xi32> {
  %three = arith.constant 3 : i32
  %product = linalg.quantized_matmul
      ins(%a, %b, %zero, %three : tensor<?x?xi8>, tensor<?x?xi8>, i32, i32)
      outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %product : tensor<?x?xi32>
}

func.func @vectors(%a: tensor<?x?xf32>, %n: index) -> tensor<?xf32> {
  %ramp = arith.constant dense<[1.0, 2.0, 3.0]> : vector<3xf32>
  %start = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %ramp : vector<3xf32>
  } : tensor<?xvector<3xf32>>
  %sums = linalg.generic {iterator_types = ["parallel", "reduction"], indexing_maps = [#all, #row]}
      ins(%a : tensor<?x?xf32>) outs(%start : tensor<?xvector<3xf32>>) {
  ^bb0(%x: f32, %total: vector<3xf32>):
    %all = vector.broadcast %x : f32 to vector<3xf32>
    %next = vector.fma %all, %ramp, %total : vector<3xf32>
    linalg.yield %next : vector<3xf32>
  } -> tensor<?xvector<3xf32>>
  %result = tensor.generate %n {
  ^bb0(%i: index):
    %sum = tensor.extract %sums[%i] : tensor<?xvector<3xf32>>
    %last = vector.extract %sum[2] : f32 from vector<3xf32>
    tensor.yield %last : f32
  } : tensor<?xf32>
  return %result : tensor<?xf32>
}

func.func @two_results(%a: tensor<?xi32>, %b: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi1>) {
  %low, %high = arith.mului_extended %a, %b : tensor<?xi32>
  %sum, %carry = arith.addui_extended %low, %high : tensor<?xi32>, tensor<?xi1>
  return %sum, %carry : tensor<?xi32>, tensor<?xi1>
}

func.func @rank_zero(%a: tensor<f32>, %b: tensor<?xf32>, %x: f32)
    -> (tensor<f32>, tensor<1x1xf32>, f32) {
  %dot = linalg.dot ins(%b, %b : tensor<?xf32>, tensor<?xf32>) outs(%a : tensor<f32>) -> tensor<f32>
  %set = tensor.insert %x into %dot[] : tensor<f32>
  %sum = arith.addf %dot, %set : tensor<f32>
  %matrix = tensor.expand_shape %sum [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  %number = tensor.extract %dot[] : tensor<f32>
  return %set, %matrix, %number : tensor<f32>, tensor<1x1xf32>, f32
}

func.func @no_rank(%a: tensor<?x3xf32>, %n: index) -> (tensor<3x?xf32>, index) {
  %c3 = arith.constant 3 : index
  %sum = arith.addf %a, %a : tensor<?x3xf32>
  %twice = tensor.cast %sum : tensor<?x3xf32> to tensor<*xf32>
  %rank = tensor.rank %twice : tensor<*xf32>
  %shape = tensor.from_elements %c3, %n : tensor<2xindex>
  %result = tensor.reshape %twice(%shape) : (tensor<*xf32>, tensor<2xindex>) -> tensor<3x?xf32>
  return %result, %rank : tensor<3x?xf32>, index
}

// A sum starts from positive zero, so it is positive zero even if all its terms are negative zero.
func.func @sign_of_zero(%a: tensor<3x?xf32>) -> tensor<3xi32> {
  %c1 = arith.constant 1 : index
  %n = tensor.dim %a, %c1 : tensor<3x?xf32>
  %negative = arith.constant -0.0 : f32
  %zeros = tensor.splat %negative[%n] : tensor<3x?xf32>
  %magnitudes = math.absf %a : tensor<3x?xf32>
  %terms = arith.mulf %magnitudes, %zeros : tensor<3x?xf32>
  %start = arith.constant dense<[0.0, -0.0, 0.0]> : tensor<3xf32>
  %sums = linalg.reduce { arith.addf } ins(%terms : tensor<3x?xf32>) outs(%start : tensor<3xf32>)
      dimensions = [1]
  %bits = arith.bitcast %sums : tensor<3xf32> to tensor<3xi32>
  return %bits : tensor<3xi32>
}

func.func @sparse_constant(%a: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %few = arith.constant sparse<[[0, 0], [1, 2]], [1.0, 5.0]> : tensor<3x4xf32>
  %sum = arith.addf %a, %few : tensor<3x4xf32>
  return %sum : tensor<3x4xf32>
}

// Vulkan can't bind an empty buffer of bytes, and yet this must run on the device.
func.func @append_bytes(%old: tensor<?xi8>, %new: tensor<7xi8>) -> tensor<?xi8> {
  %all = tensor.concat dim(0) %old, %new : (tensor<?xi8>, tensor<7xi8>) -> tensor<?xi8>
  return %all : tensor<?xi8>
}

func.func @many_types(%x: tensor<2x600xi8>)
    -> (tensor<2xi16>, tensor<2xi32>, tensor<2xi64>, tensor<2xf32>, tensor<2xf64>) {
  %i16 = arith.extsi %x : tensor<2x600xi8> to tensor<2x600xi16>
  %zero_i16 = arith.constant dense<0> : tensor<2xi16>
  %sum_i16 = linalg.reduce { arith.addi } ins(%i16 : tensor<2x600xi16>)
      outs(%zero_i16 : tensor<2xi16>) dimensions = [1]
  %i32 = arith.extsi %x : tensor<2x600xi8> to tensor<2x600xi32>
  %zero_i32 = arith.constant dense<0> : tensor<2xi32>
  %sum_i32 = linalg.reduce { arith.addi } ins(%i32 : tensor<2x600xi32>)
      outs(%zero_i32 : tensor<2xi32>) dimensions = [1]
  %i64 = arith.extsi %x : tensor<2x600xi8> to tensor<2x600xi64>
  %zero_i64 = arith.constant dense<0> : tensor<2xi64>
  %sum_i64 = linalg.reduce { arith.addi } ins(%i64 : tensor<2x600xi64>)
      outs(%zero_i64 : tensor<2xi64>) dimensions = [1]
  %f32 = arith.sitofp %x : tensor<2x600xi8> to tensor<2x600xf32>
  %zero_f32 = arith.constant dense<0.0> : tensor<2xf32>
  %sum_f32 = linalg.reduce { arith.addf } ins(%f32 : tensor<2x600xf32>)
      outs(%zero_f32 : tensor<2xf32>) dimensions = [1]
  %f64 = arith.sitofp %x : tensor<2x600xi8> to tensor<2x600xf64>
  %zero_f64 = arith.constant dense<0.0> : tensor<2xf64>
  %sum_f64 = linalg.reduce { arith.addf } ins(%f64 : tensor<2x600xf64>)
      outs(%zero_f64 : tensor<2xf64>) dimensions = [1]
  return %sum_i16, %sum_i32, %sum_i64, %sum_f32, %sum_f64
      : tensor<2xi16>, tensor<2xi32>, tensor<2xi64>, tensor<2xf32>, tensor<2xf64>
}
