module {
  func.func @branches(%arg0: i32, %arg1: i32, %arg2: i1) {
    cf.assert %arg2, "it holds"
    cf.cond_br %arg2 weights([3, 1]), ^bb1(%arg0 : i32), ^bb2
  ^bb1(%0: i32):  // 3 preds: ^bb0, ^bb1, ^bb3
    cf.switch %0 : i32, [
      default: ^bb2,
      4294967295: ^bb1(%arg1 : i32),
      3: ^bb3
    ]
  ^bb2:  // 2 preds: ^bb0, ^bb1
    cf.switch %arg0 : i32, [
      default: ^bb3]
  ^bb3:  // 2 preds: ^bb1, ^bb2
    cf.br ^bb1(%arg0 : i32)
  }
}
