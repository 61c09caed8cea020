// Ops that get a certain schedule on a GPU, with sizes that no tile divides.

#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                   affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
#rows = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

func.func @crews(%a: tensor<13x70xf32>, %b: tensor<70x19xf32>, %c: tensor<13x19xf32>)
    -> tensor<13x19xf32> {
  %sum = linalg.matmul ins(%a, %b : tensor<13x70xf32>, tensor<70x19xf32>)
      outs(%c : tensor<13x19xf32>) -> tensor<13x19xf32>
  return %sum : tensor<13x19xf32>
}

func.func @halves(%a: tensor<59x50xi8>, %b: tensor<50x61xi8>, %c: tensor<59x61xf32>)
    -> tensor<59x61xf32> {
  %x = arith.sitofp %a : tensor<59x50xi8> to tensor<59x50xf16>
  %y = arith.sitofp %b : tensor<50x61xi8> to tensor<50x61xf16>
  %sum = linalg.matmul ins(%x, %y : tensor<59x50xf16>, tensor<50x61xf16>)
      outs(%c : tensor<59x61xf32>) -> tensor<59x61xf32>
  return %sum : tensor<59x61xf32>
}

func.func @bytes(%a: tensor<59x50xi8>, %b: tensor<50x61xi8>, %c: tensor<59x61xi32>)
    -> tensor<59x61xi32> {
  %sum = linalg.matmul ins(%a, %b : tensor<59x50xi8>, tensor<50x61xi8>)
      outs(%c : tensor<59x61xi32>) -> tensor<59x61xi32>
  return %sum : tensor<59x61xi32>
}

func.func @shifted_columns(%x: tensor<300x11xf32>) -> tensor<300x11xf32> {
  %zeros = arith.constant dense<0.0> : tensor<11xf32>
  %sums = linalg.reduce { arith.addf } ins(%x : tensor<300x11xf32>) outs(%zeros : tensor<11xf32>)
      dimensions = [0]
  %spread = linalg.broadcast ins(%sums : tensor<11xf32>) outs(%x : tensor<300x11xf32>)
      dimensions = [0]
  %shifted = arith.subf %x, %spread : tensor<300x11xf32>
  return %shifted : tensor<300x11xf32>
}

func.func @wrapping_bytes(%a: tensor<59x50xi8>, %b: tensor<50x61xi8>, %c: tensor<59x61xi8>)
    -> tensor<59x61xi8> {
  %sum = linalg.matmul ins(%a, %b : tensor<59x50xi8>, tensor<50x61xi8>)
      outs(%c : tensor<59x61xi8>) -> tensor<59x61xi8>
  return %sum : tensor<59x61xi8>
}

// No term beyond the end of the sum may be computed: it would divide by zero.
func.func @quotients(%a: tensor<13x37xi32>, %b: tensor<37x19xi32>, %c: tensor<13x19xi32>)
    -> tensor<13x19xi32> {
  %one = arith.constant 1 : i32
  %sum = linalg.generic #product ins(%a, %b : tensor<13x37xi32>, tensor<37x19xi32>)
      outs(%c : tensor<13x19xi32>) {
  ^bb0(%x: i32, %y: i32, %total: i32):
    %odd = arith.ori %y, %one : i32
    %quotient = arith.divsi %x, %odd : i32
    %next = arith.addi %total, %quotient : i32
    linalg.yield %next : i32
  } -> tensor<13x19xi32>
  return %sum : tensor<13x19xi32>
}

func.func @any_equal(%a: tensor<13x40xi32>, %b: tensor<40x19xi32>) -> tensor<13x19xi1> {
  %none = arith.constant dense<false> : tensor<13x19xi1>
  %any = linalg.generic #product ins(%a, %b : tensor<13x40xi32>, tensor<40x19xi32>)
      outs(%none : tensor<13x19xi1>) {
  ^bb0(%x: i32, %y: i32, %found: i1):
    %same = arith.cmpi eq, %x, %y : i32
    %next = arith.ori %found, %same : i1
    linalg.yield %next : i1
  } -> tensor<13x19xi1>
  return %any : tensor<13x19xi1>
}

func.func @strided_windows(%x: tensor<1x2x17x23xf32>, %least: tensor<1x2x6x9xf32>)
    -> tensor<1x2x6x9xf32> {
  %window = tensor.empty() : tensor<7x7xf32>
  %most = linalg.pooling_nchw_max {strides = dense<2> : vector<2xi64>}
      ins(%x, %window : tensor<1x2x17x23xf32>, tensor<7x7xf32>)
      outs(%least : tensor<1x2x6x9xf32>) -> tensor<1x2x6x9xf32>
  return %most : tensor<1x2x6x9xf32>
}

// The steps that keep their total are terms like any other.
func.func @conditional_sums(%x: tensor<3x300xf32>, %start: tensor<3xf32>)
    -> (tensor<3xf32>, tensor<3xf32>) {
  %zero = arith.constant 0.0 : f32
  %sums:2 = linalg.generic {indexing_maps = [#rows, #row, #row],
                            iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<3x300xf32>) outs(%start, %start : tensor<3xf32>, tensor<3xf32>) {
  ^bb0(%term: f32, %gains: f32, %losses: f32):
    %is_gain = arith.cmpf ogt, %term, %zero : f32
    %more = arith.addf %gains, %term : f32
    %next_gains = arith.select %is_gain, %more, %gains : f32
    %next_losses = scf.if %is_gain -> f32 {
      scf.yield %losses : f32
    } else {
      %less = arith.subf %losses, %term : f32
      scf.yield %less : f32
    }
    linalg.yield %next_gains, %next_losses : f32, f32
  } -> (tensor<3xf32>, tensor<3xf32>)
  return %sums#0, %sums#1 : tensor<3xf32>, tensor<3xf32>
}
