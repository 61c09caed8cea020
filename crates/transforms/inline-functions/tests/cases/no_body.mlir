// gpu.module(gpu-inline-functions)
gpu.module @kernels {
  func.func private @elsewhere()
  gpu.func @main() kernel {
    func.call @elsewhere() : () -> ()
    gpu.return
  }
}
