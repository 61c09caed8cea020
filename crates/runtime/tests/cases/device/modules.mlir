module attributes {gpu.container_module} {
  memref.global "private" @count : memref<1xindex> = dense<100>

  gpu.module @kernels {
    memref.global "private" @count : memref<1xindex> = dense<0>

    gpu.func @step() kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %count = memref.get_global @count : memref<1xindex>
      %old = memref.load %count[%c0] : memref<1xindex>
      %new = arith.subi %old, %c1 : index
      memref.store %new, %count[%c0] : memref<1xindex>
      gpu.printf "%ld %lx\n", %new, %new : index, index
      gpu.return
    }
  }

  // The module's global lasts from launch to launch, and the launch's block size counts.
  func.func @global_of_a_module() {
    %c1 = arith.constant 1 : index
    gpu.launch_func @kernels::@step blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    gpu.launch_func @kernels::@step blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    return
  }

  func.func private @double() {
    %c0 = arith.constant 0 : index
    %count = memref.get_global @count : memref<1xindex>
    %old = memref.load %count[%c0] : memref<1xindex>
    %new = arith.addi %old, %old : index
    memref.store %new, %count[%c0] : memref<1xindex>
    return
  }

  func.func @global_of_a_callee() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    func.call @double() : () -> ()
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
        threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      func.call @double() : () -> ()
      gpu.terminator
    }
    %count = memref.get_global @count : memref<1xindex>
    %last = memref.load %count[%c0] : memref<1xindex>
    vector.print %last : index
    return
  }
}
