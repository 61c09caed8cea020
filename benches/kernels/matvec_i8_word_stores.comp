// 16 quantised matrix-vector products (i8 inputs in groups of four, i32 sums, results saturated to
// 8 bits and stored as i32) without 8-bit types.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 256) in;
layout(binding = 0) restrict readonly buffer Weights { int weights[]; };
layout(binding = 1) restrict readonly buffer X { int x[]; };
layout(binding = 2) restrict readonly buffer Bias { int bias[]; };
layout(binding = 3) restrict writeonly buffer Out { int result[]; };

void main() {
  uint n = gl_GlobalInvocationID.x, batch = gl_WorkGroupID.y;
  int sum = bias[n];
  for (uint k = 0; k < 512; k++) {
    int w = weights[k * 16384 + n], v = x[batch * 512 + k];
    [[unroll]] for (int bit = 0; bit < 32; bit += 8)
      sum += bitfieldExtract(w, bit, 8) * bitfieldExtract(v, bit, 8);
  }
  result[batch * 16384 + n] = clamp((sum + 2048) >> 12, -128, 127);
}
