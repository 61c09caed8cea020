spirv.module PhysicalStorageBuffer64 GLSL450
    requires #spirv.vce<v1.5, [Shader, PhysicalStorageBufferAddresses], []> {
  spirv.GlobalVariable @roots : !spirv.ptr<!spirv.struct<(
    !spirv.ptr<!spirv.struct<list, (
      i32 [0],
      !spirv.ptr<!spirv.struct<list>, PhysicalStorageBuffer> [8],
      !spirv.ptr<!spirv.struct<owner, (
        !spirv.ptr<!spirv.struct<list>, PhysicalStorageBuffer> [0]
      )>, PhysicalStorageBuffer> [16]
    )>, PhysicalStorageBuffer> [0]
  )>, PushConstant>

  // A cycle that is entered at a struct without a name.
  spirv.GlobalVariable @link : !spirv.ptr<!spirv.struct<(
    !spirv.ptr<!spirv.struct<node, (
      !spirv.struct<(!spirv.ptr<!spirv.struct<node>, PhysicalStorageBuffer> [0])> [0]
    )>, PhysicalStorageBuffer> [0]
  )>, PushConstant>

  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
