// unroll-vectors
func.func private @huge(%v: vector<8192xf32>) {
  return
}
