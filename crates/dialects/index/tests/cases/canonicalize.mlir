func.func @index_dialect(%n: index) {
  %p = index.constant 3
  %q = index.mul %n, %p
  %r = index.mul %q, %p
  "test.use"(%r) : (index) -> ()
  return
}
