func.func @swap(%a: index, %b: complex<f32>) -> (complex<f32>, index) {
  return %b, %a : complex<f32>, index
}

func.func @second(%a: index, %b: complex<f32>, %table: tensor<2x3xi16>) -> index {
  %swapped:2 = call @swap(%a, %b) : (index, complex<f32>) -> (complex<f32>, index)
  return %swapped#1 : index
}
