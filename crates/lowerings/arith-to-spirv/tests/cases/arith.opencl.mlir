module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Kernel, Float16], [SPV_KHR_no_integer_wrap_decoration]>,
    #spirv.resource_limits<>>} {
  func.func @decorations(%x: f32, %n: i32, %emulated: i8) -> (f16, i32, i8) {
    %half = arith.truncf %x upward : f32 to f16
    %promised = arith.addi %n, %n overflow<nsw> : i32
    %not_promised = arith.addi %emulated, %emulated overflow<nsw> : i8
    return %half, %promised, %not_promised : f16, i32, i8
  }
}
