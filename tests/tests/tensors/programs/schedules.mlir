// Ops that get a certain schedule on a GPU, with sizes that no tile divides.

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
