// C = A * B in f32: 64x64 tiles staged in workgroup memory, a 4x4 register tile per invocation.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) restrict readonly buffer A { float a[]; };
layout(binding = 1) restrict readonly buffer B { float b[]; };
layout(binding = 2) restrict writeonly buffer C { float c[]; };
shared float tile_a[64][16];
shared float tile_b[16][64];

void main() {
  uint tx = gl_LocalInvocationID.x, ty = gl_LocalInvocationID.y;
  uint row = gl_WorkGroupID.y * 64 + ty, col = gl_WorkGroupID.x * 64 + tx;
  vec4 acc[4] = vec4[](vec4(0), vec4(0), vec4(0), vec4(0));
  for (uint k0 = 0; k0 < 1024; k0 += 16) {
    [[unroll]] for (uint p = 0; p < 64; p += 16) {
      tile_a[ty + p][tx] = a[(row + p) * 1024 + k0 + tx];
      tile_b[ty][tx + p] = b[(k0 + ty) * 2048 + col + p];
    }
    barrier();
    [[unroll]] for (uint k = 0; k < 16; k++) {
      vec4 bv = vec4(tile_b[k][tx], tile_b[k][tx + 16], tile_b[k][tx + 32], tile_b[k][tx + 48]);
      [[unroll]] for (uint i = 0; i < 4; i++)
        acc[i] = fma(vec4(tile_a[ty + 16 * i][k]), bv, acc[i]);
    }
    barrier();
  }
  [[unroll]] for (uint i = 0; i < 4; i++)
    [[unroll]] for (uint j = 0; j < 4; j++) c[(row + 16 * i) * 2048 + col + 16 * j] = acc[i][j];
}
