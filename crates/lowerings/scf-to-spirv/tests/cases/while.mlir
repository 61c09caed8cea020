// A body with a construct in it gets a continue block of its own.
func.func @different_types(%start: f32, %c: i1) -> index {
  %r = scf.while (%x = %start) : (f32) -> index {
    %n = "test.measure"(%x) : (f32) -> index
    scf.condition(%c) %n : index
  } do {
  ^bb0(%n: index):
    scf.if %c {
      "test.show"(%n) : (index) -> ()
    }
    scf.yield %start : f32
  }
  return %r : index
}
