// An input that is reached through a call, a name that is taken, and a buffer without a layout.
!array = !spirv.ptr<!spirv.rtarray<f32>, StorageBuffer>
!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.4, [Shader, SignedZeroInfNanPreserve], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @unused built_in("WorkgroupId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @main_arg_0 : !spirv.ptr<i32, Private>
  spirv.func @helper() "None" {
    %id = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
    spirv.Return
  }
  spirv.func @main(
    %x: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>},
    %out: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(1, 2)>}
  ) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1], subgroup_size = 8, target_width = 32>} {
    spirv.FunctionCall @helper() : () -> ()
    %0 = spirv.Constant 0 : i32
    %all = spirv.AccessChain %out[%0] : !buffer, i32 -> !array
    %first = spirv.AccessChain %all[%0] : !array, i32 -> !spirv.ptr<f32, StorageBuffer>
    spirv.Store "StorageBuffer" %first, %x : f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @main(%x: f32) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} { spirv.Return }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @main(%x: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} { spirv.Return }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @main(%x: i1 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>}) "None"
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} { spirv.Return }
}

// -----

spirv.module Logical GLSL450 {}
