module {
  func.func private @external(i32 {test.a}) -> f32
  func.func @calls(%arg0: i32) -> f32 attributes {no_inline} {
    %0 = call @external(%arg0) : (i32) -> f32
    %f = constant @external : (i32) -> f32
    %1 = call_indirect %f(%arg0) : (i32) -> f32
    return %1 : f32
  }
}
