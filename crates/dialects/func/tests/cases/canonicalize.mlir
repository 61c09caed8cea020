func.func @call_of_constant() {
  %f = constant @call_of_constant : () -> ()
  call_indirect %f() : () -> ()
  return
}
