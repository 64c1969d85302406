// Counter-based random numbers: Philox4x32-10, by Salmon, Moraes, Dror and Shaw (2011).
#ifndef RANDOM_H
#define RANDOM_H

uint4 philox(uint4 counter, uint2 key) {
#pragma unroll
  for (int step = 0; step < 10; step++) {
    const uint first = 0xd2511f53u, second = 0xcd9e8d57u;
    counter = (uint4)(mul_hi(second, counter.z) ^ counter.y ^ key.x, second * counter.z,
                      mul_hi(first, counter.x) ^ counter.w ^ key.y, first * counter.x);
    key += (uint2)(0x9e3779b9u, 0xbb67ae85u);
  }
  return counter;
}

// In [0, 1), and exact, so the same on every device.
float4 uniform_floats(const uint4 bits) { return convert_float4(bits >> 8) * 0x1p-24f; }

// By Box and Muller's method. The radius takes all 32 bits, so the tails reach 6.7 deviations.
float4 normal_floats(const uint4 bits) {
  const float2 radii = sqrt(-2.0f * log((convert_float2(bits.xz) + 0.5f) * 0x1p-32f));
  const float2 angles = 2.0f * uniform_floats(bits).yw;
  return (float4)(radii * cospi(angles), radii * sinpi(angles)).xzyw;
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
double2 uniform_doubles(const uint4 bits) {
  return convert_double2(bits.yw) * 0x1p-32 + convert_double2(bits.xz >> 11) * 0x1p-53;
}

double2 normal_doubles(const uint4 bits) {
  const double2 uniforms = uniform_doubles(bits);
  return sqrt(-2.0 * log(1.0 - uniforms.x)) * (double2)(cospi(2.0 * uniforms.y), sinpi(2.0 * uniforms.y));
}
#endif
#endif
