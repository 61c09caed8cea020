func.func @imaginary_part(%x: f32, %y: f32) {
  %p = complex.create %x, %y : complex<f32>
  %r = complex.im %p : complex<f32>
  "test.use"(%r) : (f32) -> ()
  return
}
