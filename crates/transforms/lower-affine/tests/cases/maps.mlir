// lower-affine
func.func @powers_of_two(%i: index) -> (index, index) {
  %remainder = affine.apply affine_map<(i) -> (i mod 8)>(%i)
  %quotient = affine.apply affine_map<(i) -> (i floordiv 8)>(%i)
  return %remainder, %quotient : index, index
}
// A remainder is never negative.
func.func @other_divisors(%i: index) -> (index, index, index) {
  %remainder = affine.apply affine_map<(i) -> (i mod 3)>(%i)
  %down = affine.apply affine_map<(i) -> (i floordiv 3)>(%i)
  %up = affine.apply affine_map<(i) -> (i ceildiv 3)>(%i)
  return %remainder, %down, %up : index, index, index
}
func.func @extremes(%i: index, %n: index) -> (index, index) {
  %least = affine.min affine_map<(i)[n] -> (i, n, 16)>(%i)[%n]
  %greatest = affine.max affine_map<(i)[n] -> (i * 2, n)>(%i)[%n]
  return %least, %greatest : index, index
}
