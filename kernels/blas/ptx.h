// The instructions of NVIDIA's that gemm_tensor.cl needs, from compute capability 8.0 on.
#pragma once

// Two floats rounded to bfloat16, with the first in the low half.
uint round_pair(float2 pair) {
  uint both;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(pair.y), "f"(pair.x));
  return both;
}

// Adds the product of 16 x 16 and 16 x 8 pieces.
float4 mma(uint4 a, uint2 b, float4 c) {
  float x, y, z, w;
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};"
      : "=f"(x), "=f"(y), "=f"(z), "=f"(w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "f"(c.x), "f"(c.y), "f"(c.z), "f"(c.w));
  return (float4)(x, y, z, w);
}

// The compiler would take an ordinary load for a read-only one, and move it past the barrier to its use.
uint4 fetch(const global uint4 *from) {
  uint x, y, z, w;
  asm volatile("ld.global.v4.u32 {%0,%1,%2,%3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"((ulong)from));
  return (uint4)(x, y, z, w);
}
