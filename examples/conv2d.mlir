// A layer of a convolutional network: 3x3 filters from 3 to 4 channels, with zero padding, a bias
// and ReLU. Images are indexed [channel, row, column], and filters [output, input, row, column].
//
// Dispatch 2x2x4 workgroups: x and y cover the image, and z picks the output channel.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @main(%image: memref<3x16x16xf32>, %filters: memref<4x3x3x3xf32>, %bias: memref<4xf32>,
                   %out: memref<4x16x16xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 8, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %c16 = arith.constant 16 : index
      %zero = arith.constant 0.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %f = gpu.block_id z
      %start = memref.load %bias[%f] : memref<4xf32>

      // Sum over the input channels and the 3x3 window around the pixel.
      %top = arith.subi %y, %c1 : index
      %left = arith.subi %x, %c1 : index
      %sum = scf.for %ch = %c0 to %c3 step %c1 iter_args(%a0 = %start) -> f32 {
        %plane = scf.for %i = %c0 to %c3 step %c1 iter_args(%a1 = %a0) -> f32 {
          %row = arith.addi %top, %i : index

          // Compared as unsigned, -1 is huge, so one test covers both edges.
          %row_ok = arith.cmpi ult, %row, %c16 : index
          %line = scf.for %j = %c0 to %c3 step %c1 iter_args(%a2 = %a1) -> f32 {
            %col = arith.addi %left, %j : index
            %col_ok = arith.cmpi ult, %col, %c16 : index
            %inside = arith.andi %row_ok, %col_ok : i1

            // Pixels outside the image count as zero, and must not be loaded.
            %v = scf.if %inside -> f32 {
              %pixel = memref.load %image[%ch, %row, %col] : memref<3x16x16xf32>
              scf.yield %pixel : f32
            } else {
              scf.yield %zero : f32
            }
            %w = memref.load %filters[%f, %ch, %i, %j] : memref<4x3x3x3xf32>
            %next = math.fma %v, %w, %a2 : f32
            scf.yield %next : f32
          }
          scf.yield %line : f32
        }
        scf.yield %plane : f32
      }

      // ReLU clamps negative sums to zero.
      %relu = arith.maximumf %sum, %zero : f32
      memref.store %relu, %out[%f, %y, %x] : memref<4x16x16xf32>
      gpu.return
    }
  }
}
