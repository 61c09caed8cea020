// Softmax of each row of a 6144x4096 matrix, one workgroup per row. The row is read once and kept
// in registers.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 256) in;
layout(binding = 0) restrict readonly buffer X { float x[]; };
layout(binding = 1) restrict writeonly buffer Y { float y[]; };
shared float maxima[256];
shared float sums[256];

void main() {
  uint t = gl_LocalInvocationID.x, base = gl_WorkGroupID.x * 4096 + t;
  float v[16], top = -3.0e38, sum = 0;
  [[unroll]] for (uint j = 0; j < 16; j++) top = max(top, v[j] = x[base + 256 * j]);
  maxima[t] = top;
  barrier();
  [[unroll]] for (uint span = 128; span > 0; span >>= 1) {
    if (t < span) maxima[t] = top = max(top, maxima[t + span]);
    barrier();
  }
  top = maxima[0];
  [[unroll]] for (uint j = 0; j < 16; j++) sum += v[j] = exp(v[j] - top);
  sums[t] = sum;
  barrier();
  [[unroll]] for (uint span = 128; span > 0; span >>= 1) {
    if (t < span) sums[t] = sum += sums[t + span];
    barrier();
  }
  float scale = 1 / sums[0];
  [[unroll]] for (uint j = 0; j < 16; j++) y[base + 256 * j] = v[j] * scale;
}
