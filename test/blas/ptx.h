// kernels/blas/ptx.h in plain OpenCL C, from the PTX manual's layout of mma.m16n8k16.
uint round_one(float value) { return (as_uint(value) + 0x7fff + (as_uint(value) >> 16 & 1)) >> 16; }
uint round_pair(float2 pair) { return round_one(pair.x) | round_one(pair.y) << 16; }
#define fetch(from) *(from)
#define mma(a, b, c) emulate_mma(a, b, c, exchange + get_local_id(0) / 32 * 32 * 6)

float piece_of(const local uint *warp, int lane, int word, int p) {
  return as_float(warp[(lane + p % 8 / 2) * 6 + word] >> p % 2 * 16 << 16);
}

float4 emulate_mma(uint4 a, uint2 b, float4 c, local uint *warp) {
  int lane = get_local_id(0) % 32;
  barrier(CLK_LOCAL_MEM_FENCE);
  vstore4(a, 0, warp + lane * 6);
  vstore2(b, 0, warp + lane * 6 + 4);
  barrier(CLK_LOCAL_MEM_FENCE);
  float sums[4] = {c.x, c.y, c.z, c.w};
#pragma unroll 1
  for (int term = 0; term < 64; term++) {
    int at = term / 16, p = term % 16;
    sums[at] += piece_of(warp, lane / 4 * 4, at / 2 + p / 8 * 2, p) * piece_of(warp, (lane % 4 * 2 + at % 2) * 4, 4 + p / 8, p);
  }
  return vload4(0, sums);
}
