func.func @f() {
  complex.constant [1.0, 2.0] : complex<f32>
  return
}

func.func @f(%z: complex<f32>) {
  complex.bitcast %z : complex<f32> to i32
  return
}
