// One invalid body of a spirv.module per line.
module {}
spirv.func @f() "None"
spirv.func @f() -> (i32, i32) "None"
spirv.func @f() "Fast" { spirv.Return }
spirv.func @f() "None" { spirv.Unreachable }
spirv.func @f() -> i32 "None" { spirv.Return }
spirv.func @f() "None" attributes {spirv.entry_point_abi = 1} { spirv.Return }
spirv.func @f(%p: !spirv.ptr<f32, PhysicalStorageBuffer>) "None" { spirv.Return }
spirv.func @f(%i: i32) "None" { spirv.ConvertUToPtr %i : i32 to !spirv.ptr<f32, Private> spirv.Return }
spirv.EntryPoint "GLCompute" @missing
spirv.func @f() "None" { spirv.Return } spirv.EntryPoint "GLCompute" @f, @f
spirv.func @f() "None" { spirv.Return } spirv.EntryPoint "Vertex" @f spirv.EntryPoint "Vertex" @f
spirv.GlobalVariable @v : !spirv.ptr<f32, Function>
spirv.GlobalVariable @v initializer(@missing) : !spirv.ptr<f32, Private>
spirv.SpecConstant @c spec_id(-1) = true
spirv.SpecConstant @c = 1 : i7
spirv.SpecConstant @c = 1 : i32 spirv.SpecConstantComposite @v (@c) : vector<2xi32>
spirv.SpecConstant @c = 1 : i32 spirv.EXT.SpecConstantCompositeReplicate @v (@c) : vector<2xf32>
spirv.ARM.Graph @g(%x: f32) -> f32 { spirv.ARM.GraphOutputs %x : f32 }
