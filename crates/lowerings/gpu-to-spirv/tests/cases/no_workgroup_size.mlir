// convert-gpu-to-spirv
gpu.module @device {
  gpu.func @main() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    gpu.return
  }
}
