// unroll-vectors
func.func @shrink(%n: index, %start: vector<6xf32>) -> vector<6xf32> {
  %end = "toy.repeat"(%n, %start) ({
  ^bb0(%v: vector<6xf32>):
    %half = "toy.halve"(%v) : (vector<6xf32>) -> vector<6xf32>
    "toy.next"(%half) : (vector<6xf32>) -> ()
  }) : (index, vector<6xf32>) -> vector<6xf32>
  return %end : vector<6xf32>
}
