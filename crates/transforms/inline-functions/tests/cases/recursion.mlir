// gpu.module(gpu-inline-functions)
gpu.module @kernels {
  gpu.func @main() kernel {
    func.call @ping() : () -> ()
    gpu.return
  }
  func.func @ping() {
    func.call @pong() : () -> ()
    return
  }
  func.func @pong() {
    func.call @ping() : () -> ()
    return
  }
}
