spirv.module Logical GLSL450 {
  spirv.SpecConstant @plain spec_id(1) = 1 : i32
  spirv.SpecConstant @noted = 1 : i32 {my.note}
  spirv.func private @f(%p: !spirv.ptr<i32, Function>) "None" {
    %pair = spirv.Constant dense<1> : vector<2xi32> {my.note}
    %x = spirv.CompositeExtract %pair[0 : i32] {my.note} : vector<2xi32>
    spirv.Store "Function" %p, %x : i32 {my.note}
    spirv.Return
  }
}
func.func private @loop(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    "scf.reduce"() {my.note} : () -> ()
  } {mapping = [#gpu.loop_dim_map<bound = (n) -> (n * 2), map = (i) -> (i), processor = block_y>]}
  return
}
func.func private @pair() -> (index, index)
func.func @indices(%m: memref<8xf32>) {
  %r:2 = call @pair() : () -> (index, index)
  %once = affine.load %m[%r#1] : memref<8xf32>
  %twice = affine.load %m[%r#0 + symbol(%r#1)] : memref<8xf32>
  return
}
