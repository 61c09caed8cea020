spirv.module Logical GLSL450 {
  spirv.func @f(%v: vector<2xf32>, %x: f32, %y: f32) -> vector<2xf32> "None" {
    %half = spirv.CompositeInsert %x, %v[0 : i32] : f32 into vector<2xf32>
    %whole = spirv.CompositeInsert %y, %half[1 : i32] : f32 into vector<2xf32>
    // This one is still used, and the next sets only one member.
    %kept = spirv.CompositeInsert %y, %v[0 : i32] : f32 into vector<2xf32>
    %again = spirv.CompositeInsert %x, %kept[1 : i32] : f32 into vector<2xf32>
    %partial = spirv.CompositeInsert %x, %v[1 : i32] : f32 into vector<2xf32>
    %sum = spirv.FAdd %whole, %kept : vector<2xf32>
    spirv.ReturnValue %sum : vector<2xf32>
  }
}
