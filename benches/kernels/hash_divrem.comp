// 128 rounds of a two-word integer hash that uses signed division and remainder, by constants and
// by a variable.
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) restrict readonly buffer Keys { int keys[]; };
layout(binding = 1) restrict readonly buffer Moduli { int moduli[]; };
layout(binding = 2) restrict writeonly buffer Out { int result[]; };
const int GOLDEN = -1640531535;

void main() {
  uint i = gl_GlobalInvocationID.x;
  // The remainder takes the sign of the dividend, and % is undefined for negative operands.
  uint modulus = uint(abs(moduli[i]));
  int a = keys[i], b = GOLDEN;
  for (int step = 0; step < 128; step++) {
    int q = a / 127773;
    int lehmer = (a - q * 127773) * 16807 - q * 2836;
    int residue = int(uint(abs(b)) % modulus);
    uint product = uint((b < 0 ? a - residue : a + residue) * GOLDEN);
    a = (lehmer ^ b) + step;
    b = int(product ^ (product >> 15));
  }
  result[i] = a ^ b;
}
