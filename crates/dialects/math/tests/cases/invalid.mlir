func.func @f(%i: i32, %v: vector<4xf32>) {
  math.fpowi %v, %i : vector<4xf32>, i32
  return
}
