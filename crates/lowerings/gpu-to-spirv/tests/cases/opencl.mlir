// spirv-attach-target{caps=Kernel,Addresses,Groups,Int8}, convert-gpu-to-spirv
gpu.module @device {
  gpu.func @total(%x: i32) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %sum = gpu.all_reduce add %x uniform {} : (i32) -> i32
    gpu.printf "%d", %sum : i32
    gpu.return
  }
}
