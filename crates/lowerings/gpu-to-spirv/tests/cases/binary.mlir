// spirv-attach-target{module=^dev ver=v1.1 caps=Shader}, gpu-module-to-binary
gpu.module @device {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {}
}
