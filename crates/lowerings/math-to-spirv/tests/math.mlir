func.func @round(%x: vector<2xf32>) -> vector<2xf32> {
  %rounded = math.round %x : vector<2xf32>
  return %rounded : vector<2xf32>
}

func.func @approximate(%x: f32) -> f32 {
  %angle = math.atan %x fastmath<afn> : f32
  return %angle : f32
}

func.func @known_exponent(%x: f32) -> f32 {
  %n = arith.constant -5 : i32
  %power = math.fpowi %x, %n : f32, i32
  return %power : f32
}

func.func @tensors_stay(%x: tensor<3xf32>) -> tensor<3xf32> {
  %roots = math.sqrt %x : tensor<3xf32>
  return %roots : tensor<3xf32>
}
