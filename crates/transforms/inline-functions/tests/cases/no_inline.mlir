// gpu.module(gpu-inline-functions)
// Only a function without buffers may stay. What no kernel calls goes.
gpu.module @kernels {
  func.func @double(%x: i32) -> i32 attributes {no_inline} {
    %sum = arith.addi %x, %x : i32
    return %sum : i32
  }
  func.func @put(%x: i32, %out: memref<i32>) attributes {no_inline} {
    %doubled = func.call @double(%x) : (i32) -> i32
    memref.store %doubled, %out[] : memref<i32>
    return
  }
  func.func @unused() {
    func.call @unused() : () -> ()
    return
  }
  gpu.func @main(%x: i32, %out: memref<i32>) kernel {
    func.call @put(%x, %out) : (i32, memref<i32>) -> ()
    gpu.return
  }
}
