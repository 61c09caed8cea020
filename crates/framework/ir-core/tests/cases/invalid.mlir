%sum = toy.ad %a, %a : i32
// -----
toy.func @f(%value: i32) {
  toy.add %valeu, %value : i32
  toy.return
}
// -----
%a = toy.constant 1 : i8
toy.add %a, %a : i32
// -----
%a = toy.constant 1 : i8
%a = toy.constant 2 : i8
// -----
%a = toy.constant 1.0 : f32
toy.add %a, %a : f32 loc("kernel.py":7:3)
// -----
toy.func @f() {
  toy.jump ^nowhere
}
// -----
toy.func @first() -> i32 {
  toy.return
}
toy.func @second() {
  toy.mix []
}
// -----
toy.func private @f()
toy.func private @f()
// -----
toy.func @f() attributes {sym_visibility = "private"}
// -----
toy.call @missing
// -----
%a = toy.constant 1 : i8
toy.func @f() {
  toy.add %a, %a : i8
  toy.return
}
// -----
toy.scope {
// -----
toy.mix [] loc(#never)
// -----
{-# dialect_resources: { builtin: { odd: "0x03000000" } } #-}
// -----
{-# dialect_resources: { toy: {} } #-}
// -----
{-# resources: {} #-}
