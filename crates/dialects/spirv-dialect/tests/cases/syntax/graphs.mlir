module {
  spirv.module Logical Vulkan {
    spirv.GlobalVariable @in bind(0, 0) : !spirv.ptr<!spirv.arm.tensor<?x?xi8>, UniformConstant>
    spirv.GlobalVariable @out bind(0, 1) : !spirv.ptr<!spirv.arm.tensor<*xi8>, UniformConstant>
    spirv.ARM.GraphEntryPoint @graph, @in, @out
    spirv.ARM.Graph @graph(%arg0: !spirv.arm.tensor<2x3xi8>) -> (!spirv.arm.tensor<2x3xi8> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) attributes {entry_point = true} {
      %0 = spirv.ARM.GraphConstant {graph_constant_id = 7 : i32} : !spirv.arm.tensor<2x3xi8>
      spirv.ARM.GraphOutputs %0 : !spirv.arm.tensor<2x3xi8>
    }
  }
}
