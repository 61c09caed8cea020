func.func @index_bit_count_stays() {
  %p = arith.constant 1 : index
  %r = math.ctlz %p : index
  "test.use"(%r) : (index) -> ()
  return
}

func.func @sine() {
  %p = arith.constant 1.0 : f32
  %r = math.sin %p : f32
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @tie() {
  %p = arith.constant dense<[0.5, 1.5, -2.5, 2.6]> : vector<4xf32>
  %r = math.roundeven %p : vector<4xf32>
  "test.use"(%r) : (vector<4xf32>) -> ()
  return
}

func.func @outside_domain_stays() {
  %p = arith.constant -1.0 : f32
  %r = math.sqrt %p : f32
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @normal() {
  %p = arith.constant dense<[0.0, 1.0e-40, 1.0, 0x7F800000]> : vector<4xf32>
  %r = math.isnormal %p : vector<4xf32>
  "test.use"(%r) : (vector<4xi1>) -> ()
  return
}

func.func @powers() {
  %p = arith.constant dense<[3, -1, 2, 0]> : vector<4xi32>
  %q = arith.constant dense<[4, -3, -1, 0]> : vector<4xi32>
  %r = math.ipowi %p, %q : vector<4xi32>
  "test.use"(%r) : (vector<4xi32>) -> ()
  return
}
