func.func @is_fixed_point(%z: complex<f32>) -> i1 {
  %square = complex.mul %z, %z : complex<f32>
  %is_same = complex.eq %z, %square : complex<f32>
  return %is_same : i1
}
