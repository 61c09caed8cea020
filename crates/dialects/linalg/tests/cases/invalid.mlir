func.func @f(%v: tensor<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %w: tensor<5xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%w : tensor<5xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>, %v: tensor<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<4x4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %w: tensor<5xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%w : tensor<5xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %d: tensor<?xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%d : tensor<?xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %m: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%m : memref<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%i : tensor<4xi32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

func.func @f(%v: tensor<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<5xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %n: index) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %n : index
  } -> tensor<4xf32>
  return
}

func.func @f(%v: tensor<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %j = linalg.index 1 : index
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

func.func @f() {
  linalg.index 0 : index
  return
}

func.func @f(%v: tensor<4xf32>) {
  linalg.add ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @f(%i: tensor<4xi32>) {
  linalg.exp ins(%i : tensor<4xi32>) outs(%i : tensor<4xi32>) -> tensor<4xi32>
  return
}

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  linalg.add ins(%i, %v : tensor<4xi32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %h: f16) {
  linalg.fill ins(%h : f16) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %z: tensor<f32>) {
  linalg.fill ins(%z : tensor<f32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>, %p: tensor<2x2xf32>) {
  linalg.matmul ins(%a, %p : tensor<4x4xf32>, tensor<2x2xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>) {
  linalg.contract ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>, %v: tensor<4xf32>) {
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %v : tensor<4x4xf32>, tensor<4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

func.func @f(%c: tensor<1x4x4xf32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>}
    ins(%c, %c : tensor<1x4x4xf32>, tensor<1x4x4xf32>) outs(%c : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %d: tensor<?xf32>) {
  linalg.map { arith.negf } ins(%d : tensor<?xf32>) outs(%v : tensor<4xf32>)
  return
}

func.func @f(%a: tensor<4x4xf32>, %z: tensor<f32>) {
  linalg.reduce { arith.addf } ins(%a : tensor<4x4xf32>) outs(%z : tensor<f32>) dimensions = [1, 0]
  return
}

func.func @f(%a: tensor<4x4xf32>) {
  linalg.transpose ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) permutation = [0, 0]
  return
}

func.func @f(%a: tensor<4x4xf32>, %v: tensor<4xf32>) {
  linalg.broadcast ins(%v : tensor<4xf32>) outs(%a : tensor<4x4xf32>) dimensions = [2]
  return
}

func.func @f(%v: tensor<4xf32>) {
  linalg.softmax dimension(1) ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @f(%w: tensor<5xf32>, %e: tensor<?x?xf32>) {
  linalg.pack %w inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<5xf32> -> tensor<?x?xf32>
  return
}

func.func @f(%v: tensor<4xf32>, %e: tensor<?x?xf32>) {
  linalg.pack %v inner_dims_pos = [0] inner_tiles = [0] into %e : tensor<4xf32> -> tensor<?x?xf32>
  return
}

func.func @f(%a: tensor<4x4xf32>, %v: tensor<4xf32>) {
  linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %v : tensor<4x4xf32> -> tensor<4xf32>
  return
}

func.func @f(%x: f32, %v: tensor<4xf32>) {
  linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%x : f32) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}
