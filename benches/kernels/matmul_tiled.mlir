// C = A * B in f32: 64x64 tiles staged in workgroup memory, a 4x4 register tile per invocation.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @main(%a: memref<2048x1024xf32>, %b: memref<1024x2048xf32>,
                   %c: memref<2048x2048xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [16, 16, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %c16 = arith.constant 16 : index
      %c64 = arith.constant 64 : index
      %c1024 = arith.constant 1024 : index
      %zero = arith.constant 0.0 : f32
      %as = memref.alloc() : memref<64x16xf32, #spirv.storage_class<Workgroup>>
      %bs = memref.alloc() : memref<16x64xf32, #spirv.storage_class<Workgroup>>
      %acc = memref.alloca() : memref<4x4xf32, #spirv.storage_class<Function>>
      %tx = gpu.thread_id x
      %ty = gpu.thread_id y
      %bx = gpu.block_id x
      %by = gpu.block_id y
      %row0 = arith.muli %by, %c64 : index
      %col0 = arith.muli %bx, %c64 : index
      scf.for %i = %c0 to %c4 step %c1 {
        scf.for %j = %c0 to %c4 step %c1 {
          memref.store %zero, %acc[%i, %j] : memref<4x4xf32, #spirv.storage_class<Function>>
        }
      }
      scf.for %k0 = %c0 to %c1024 step %c16 {
        %ka = arith.addi %k0, %tx : index
        %kb = arith.addi %k0, %ty : index
        scf.for %p = %c0 to %c64 step %c16 {
          %r = arith.addi %p, %ty : index
          %row = arith.addi %row0, %r : index
          %av = memref.load %a[%row, %ka] : memref<2048x1024xf32>
          memref.store %av, %as[%r, %tx] : memref<64x16xf32, #spirv.storage_class<Workgroup>>
          %s = arith.addi %p, %tx : index
          %col = arith.addi %col0, %s : index
          %bv = memref.load %b[%kb, %col] : memref<1024x2048xf32>
          memref.store %bv, %bs[%ty, %s] : memref<16x64xf32, #spirv.storage_class<Workgroup>>
        }
        gpu.barrier
        scf.for %k = %c0 to %c16 step %c1 {
          scf.for %i = %c0 to %c4 step %c1 {
            %i16 = arith.muli %i, %c16 : index
            %r = arith.addi %i16, %ty : index
            %av = memref.load %as[%r, %k] : memref<64x16xf32, #spirv.storage_class<Workgroup>>
            scf.for %j = %c0 to %c4 step %c1 {
              %j16 = arith.muli %j, %c16 : index
              %s = arith.addi %j16, %tx : index
              %bv = memref.load %bs[%k, %s] : memref<16x64xf32, #spirv.storage_class<Workgroup>>
              %old = memref.load %acc[%i, %j] : memref<4x4xf32, #spirv.storage_class<Function>>
              %new = math.fma %av, %bv, %old : f32
              memref.store %new, %acc[%i, %j] : memref<4x4xf32, #spirv.storage_class<Function>>
            }
          }
        }
        gpu.barrier
      }
      %row1 = arith.addi %row0, %ty : index
      %col1 = arith.addi %col0, %tx : index
      scf.for %i = %c0 to %c4 step %c1 {
        %i16 = arith.muli %i, %c16 : index
        %row = arith.addi %row1, %i16 : index
        scf.for %j = %c0 to %c4 step %c1 {
          %j16 = arith.muli %j, %c16 : index
          %col = arith.addi %col1, %j16 : index
          %v = memref.load %acc[%i, %j] : memref<4x4xf32, #spirv.storage_class<Function>>
          memref.store %v, %c[%row, %col] : memref<2048x2048xf32>
        }
      }
      gpu.return
    }
  }
}
