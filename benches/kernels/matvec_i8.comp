// 16 quantised matrix-vector products (i8 inputs in groups of four, i32 sums, i8 results) without
// 8-bit types.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 256) in;
layout(binding = 0) restrict readonly buffer Weights { int weights[]; };
layout(binding = 1) restrict readonly buffer X { int x[]; };
layout(binding = 2) restrict readonly buffer Bias { int bias[]; };
layout(binding = 3) restrict writeonly buffer Out { uint result[]; };
shared uint bytes[256];

void main() {
  uint n = gl_GlobalInvocationID.x, t = gl_LocalInvocationID.x, batch = gl_WorkGroupID.y;
  int sum = bias[n];
  for (uint k = 0; k < 512; k++) {
    int w = weights[k * 16384 + n], v = x[batch * 512 + k];
    [[unroll]] for (int bit = 0; bit < 32; bit += 8)
      sum += bitfieldExtract(w, bit, 8) * bitfieldExtract(v, bit, 8);
  }
  bytes[t] = uint(clamp((sum + 2048) >> 12, -128, 127)) & 255;
  barrier();
  if (t < 64)
    result[batch * 4096 + gl_WorkGroupID.x * 64 + t] =
        bytes[4 * t] | bytes[4 * t + 1] << 8 | bytes[4 * t + 2] << 16 | bytes[4 * t + 3] << 24;
}
