func.func @live_public() {
  call @live_called() : () -> ()
  "other.op"() {deep = [{path = @live_table::@live_member}]} : () -> ()
  return
}
func.func private @live_called()
func.func private @dead_cycle() {
  call @dead_cycle() : () -> ()
  call @dead_only_from_dead() : () -> ()
  return
}
func.func private @dead_only_from_dead()
func.func nested @dead_nested()
module @live_table attributes {sym_visibility = "private"} {
  func.func nested @live_member()
  func.func private @live_called()
  func.func private @dead_member()
}
module @dead_table attributes {sym_visibility = "private"} {
  func.func @dead_inside() { return }
}
