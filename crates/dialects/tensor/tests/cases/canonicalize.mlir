func.func @constant_element() {
  %p = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %q = arith.constant 1 : index
  %r = tensor.extract %p[%q, %q] : tensor<2x2xi32>
  "test.use"(%r) : (i32) -> ()
  return
}
