// The Mandelbrot set on a 48x32 grid: counts the steps of z = z * z + c until |z| > 2, up to 100.
//
// Numbers are fixed point with 12 fractional bits, so every device gives exactly the same picture.
//
// Dispatch 6x4x1 workgroups.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @main(%out: memref<32x48xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 8, 1]>} {
      %c0_i32 = arith.constant 0 : i32
      %c1_i32 = arith.constant 1 : i32
      %c11_i32 = arith.constant 11 : i32
      %c12_i32 = arith.constant 12 : i32
      %c100_i32 = arith.constant 100 : i32
      %c256_i32 = arith.constant 256 : i32
      %c4096_i32 = arith.constant 4096 : i32
      %c8192_i32 = arith.constant 8192 : i32
      %four = arith.constant 0x4000000 : i32  // with 24 fractional bits

      // c = (x / 16 - 2) + (y / 16 - 1) i
      %x = gpu.global_id x
      %y = gpu.global_id y
      %xi = arith.index_cast %x : index to i32
      %yi = arith.index_cast %y : index to i32
      %xs = arith.muli %xi, %c256_i32 : i32
      %ys = arith.muli %yi, %c256_i32 : i32
      %cr = arith.subi %xs, %c8192_i32 : i32
      %ci = arith.subi %ys, %c4096_i32 : i32

      // The first region decides whether to go on, and hands re^2 - im^2 to the second.
      %end:4 = scf.while (%re = %c0_i32, %im = %c0_i32, %n = %c0_i32)
          : (i32, i32, i32) -> (i32, i32, i32, i32) {
        %re2 = arith.muli %re, %re : i32
        %im2 = arith.muli %im, %im : i32
        %norm = arith.addi %re2, %im2 : i32
        %difference = arith.subi %re2, %im2 : i32
        %bounded = arith.cmpi sle, %norm, %four : i32
        %patient = arith.cmpi slt, %n, %c100_i32 : i32
        %more = arith.andi %bounded, %patient : i1
        scf.condition(%more) %n, %re, %im, %difference : i32, i32, i32, i32
      } do {
      ^bb0(%n: i32, %re: i32, %im: i32, %difference: i32):
        // A product has 24 fractional bits. Shifting by 11 instead of 12 also doubles it.
        %real = arith.shrsi %difference, %c12_i32 : i32
        %cross = arith.muli %re, %im : i32
        %imaginary = arith.shrsi %cross, %c11_i32 : i32
        %new_re = arith.addi %real, %cr : i32
        %new_im = arith.addi %imaginary, %ci : i32
        %count = arith.addi %n, %c1_i32 : i32
        scf.yield %new_re, %new_im, %count : i32, i32, i32
      }
      memref.store %end#0, %out[%y, %x] : memref<32x48xi32>
      gpu.return
    }
  }
}
