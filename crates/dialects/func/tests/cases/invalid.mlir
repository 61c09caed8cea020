func.func @f() {
  call @missing() : () -> ()
  return
}

func.func @f(%i: i32) {
  call @f(%i, %i) : (i32, i32) -> ()
  return
}

func.func @f() {
  constant @f : (i32) -> ()
  return
}

func.func @public_declaration()

func.func @f() -> i32 {
  return
}
