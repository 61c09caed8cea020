// convert-vector-to-spirv{exact-floats}
func.func @in_order(%x: vector<2xf32>, %start: f32) -> f32 {
  %sum = vector.reduction <add>, %x, %start : vector<2xf32> into f32
  return %sum : f32
}
func.func @in_any_order(%x: vector<4xf32>) -> f32 {
  %sum = vector.reduction <add>, %x fastmath<reassoc> : vector<4xf32> into f32
  return %sum : f32
}
func.func @minds_nan(%x: vector<2xf32>) -> f32 {
  %most = vector.reduction <maximumf>, %x : vector<2xf32> into f32
  return %most : f32
}
