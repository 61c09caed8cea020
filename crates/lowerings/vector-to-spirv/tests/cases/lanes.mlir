// convert-vector-to-spirv
func.func @moves(%x: vector<4xf32>, %y: vector<2xf32>, %s: f32) -> vector<4xf32> {
  %even, %odd = vector.deinterleave %x : vector<4xf32> -> vector<2xf32>
  %mixed = vector.interleave %odd, %y : vector<2xf32> -> vector<4xf32>
  %part = vector.insert_strided_slice %even, %mixed {offsets = [2], strides = [1]}
    : vector<2xf32> into vector<4xf32>
  %all = vector.insert %s, %part[1] : f32 into vector<4xf32>
  return %all : vector<4xf32>
}
func.func @any_index_stays_inside(%x: vector<3xi32>, %at: index) -> i32 {
  %lane = vector.extract %x[%at] : i32 from vector<3xi32>
  return %lane : i32
}
func.func @other_dialects_and_wide_vectors_stay(%s: f32) -> vector<8xf32> {
  %twice = arith.addf %s, %s : f32
  %wide = vector.broadcast %twice : f32 to vector<8xf32>
  return %wide : vector<8xf32>
}
