// A callee of several blocks goes into a function, but not into a single-block region.
func.func private @abs(%x: i32, %negative: i1) -> i32 {
  cf.cond_br %negative, ^flip, ^keep
^flip:
  %zero = arith.constant 0 : i32
  %flipped = arith.subi %zero, %x : i32
  return %flipped : i32
^keep:
  return %x : i32
}
func.func private @same(%x: i32) -> i32 {
  return %x : i32
}
func.func @blocks(%x: i32, %c: i1) -> i32 {
  %a = call @abs(%x, %c) : (i32, i1) -> i32
  %b = call @abs(%a, %c) : (i32, i1) -> i32
  scf.if %c {
    %d = func.call @same(%b) : (i32) -> i32
    %e = func.call @abs(%d, %c) : (i32, i1) -> i32
  }
  return %b : i32
}
// -----
// Recursive functions stay, and what they call is inlined into them.
func.func private @effect()
func.func private @helper() {
  call @effect() : () -> ()
  return
}
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @helper() : () -> ()
  call @ping() : () -> ()
  return
}
func.func @again() {
  call @ping() : () -> ()
  call @again() : () -> ()
  return
}
// -----
// Marked functions and calls stay. So do unknown ops, and functions that are named elsewhere.
func.func private @marked() attributes {no_inline} { return }
func.func private @plain() { return }
func.func private @as_value() { return }
func.func private @unknown() { "other.return"() : () -> () }
func.func @stays() -> (() -> ()) {
  call @marked() : () -> ()
  call @plain() {no_inline} : () -> ()
  call @plain() : () -> ()
  call @as_value() : () -> ()
  call @unknown() : () -> ()
  %f = constant @as_value : () -> ()
  return %f : () -> ()
}
// -----
// In a loop, the callee's argument would no longer be an affine symbol.
func.func private @count(%n: index) {
  affine.for %i = 0 to %n {}
  return
}
func.func @symbols(%n: index) {
  call @count(%n) : (index) -> ()
  affine.for %i = 0 to 4 {
    func.call @count(%i) : (index) -> ()
  }
  return
}
// -----
// Each table has its own functions.
func.func private @f() { return }
spirv.module Logical GLSL450 {
  spirv.func @f(%c: i1) -> i1 "None" {
    spirv.Branch ^end
  ^end:
    spirv.ReturnValue %c : i1
  }
  spirv.func @marked() "DontInline" { spirv.Return }
  spirv.func @initializes() "None" {
    %zero = spirv.Constant 0 : i32
    %v = spirv.Variable init(%zero) : !spirv.ptr<i32, Function>
    spirv.Return
  }
  spirv.func @main(%c: i1) "None" {
    %r = spirv.FunctionCall @f(%c) : (i1) -> i1
    spirv.mlir.selection {
      %s = spirv.FunctionCall @f(%r) : (i1) -> i1
      spirv.BranchConditional %s, ^then, ^merge
    ^then:
      spirv.FunctionCall @marked() : () -> ()
      spirv.FunctionCall @initializes() : () -> ()
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
