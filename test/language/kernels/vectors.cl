#include "expect.h"

typedef float4 Colour;

int digits(int4 v) { return v.x * 1000 + v.y * 100 + v.z * 10 + v.w; }

kernel void test(global long *out, int one) {
  int4 v = (int4)(one, (int2)(2, 3), 4);
  EXPECT(digits(v.wzyx), 4321);
  EXPECT(digits((int4)(v.odd, v.hi)), 2434);
  EXPECT(digits((int8)(v, v + 4).s7531), 8642);
  EXPECT((int2)(5, 6).y, 6);
  EXPECT((Colour)(one).w, 1);
  EXPECT(digits((int4)((one, 2, 3, 4))), 4444);
  EXPECT(digits((int4){4, 3, 2, one}), 4321);
  v.wx = v.xw;
  EXPECT(digits(v), 4231);
  v.hi.y += 5;
  v.even++;
  EXPECT(digits(v), 5246);
  v[one] = v[one + 2];
  EXPECT(digits(v), 5646);

  int4 stored[2] = {(int4)(1, 2, 3, 4), {5, 6, 7, 8}};
  stored[one].zx = (int2)(0, 9);
  EXPECT(digits(stored[one]), 9608);
  EXPECT(stored[one].wwy.z, 6);
  int3 three = (int3)(1, 2, 3);
  three.hi = (int2)(7, 8);
  EXPECT(digits((int4)(three, vec_step(three))), 1274);
  EXPECT(sizeof(three), 16);

  EXPECT(digits(-(v > 5)), 101);
  EXPECT(digits(-(!(v - 6) || v == 4)), 111);
  EXPECT(digits((int4)(-1, 1, INT_MIN, 0) * one ? (int4)7 : 2), 7272);
  EXPECT(((uchar2)(200 * one) + (uchar)100).x, 44);
  EXPECT(((char2)(one) << (char2)(9, 7)).x, 2);
  EXPECT(((char2)(one) << (char2)(9, 7)).y, -128);
  EXPECT((~(ushort2)one).x, 65534);
  EXPECT(((char2)(-128 * one) / (char2)2).x, -64);

  EXPECT(as_int((char4)(one, -2, 3, -4)), (int)0xfc03fe01);
  EXPECT(as_short4(0x8001000200030004UL * one).w, -32767);
  EXPECT(as_uint(-2.0f * one), 0xc0000000);
  EXPECT(as_float3((int4)(0x40400000 * one)).z, 3);

  EXPECT(digits(shuffle((int2)(3, 4), (uint4)(1, 2, 7, 0) * one)), 4343);
  EXPECT(digits(shuffle2((int2)(3, 4), (int2)(5, 6), (uint4)(3, 0, 6, 1) * one)), 6354);
  EXPECT(select(1, 2, one) * 10 + select((int2)1, (int2)2, (uint2)one).x, 21);
  EXPECT(isnan(NAN * one) * 10 + isnan((float2)(NAN * one)).x, 9);
  EXPECT(any((short3)(0, 1, -one)) * 10 + all((short3)(-1, 1, -one)), 10);
  EXPECT(digits(clamp(v, 5, 5 + one)), 5656);
  EXPECT(digits(convert_int4(cross((float4)(one, 0, 0, 9), (float4)(0, 2, 0, 9)))), 20);
  EXPECT(rint(length((float2)(3, 4) * 0x1p100f * one) * 0x1p-100f), 5);
  EXPECT(rint(length((float2)(3, 4) * 0x1p-100f * one) * 0x1p100f), 5);
  EXPECT(rint(normalize((float2)(3, 4) * 0x1p125f * one).y * 10), 8);
  EXPECT(normalize((float2)(-INFINITY, one)).x, -1);
  EXPECT(normalize((float3)(one - 1)).x == 0, 1);

  local float2 wholes;
  EXPECT(modf((float2)(1.5f, 7.25f) * one, &wholes).y * 4, 1);
  EXPECT(wholes.x * 10 + wholes.y, 17);

#ifdef cl_khr_fp64
  EXPECT(sizeof((double2)one < 1.0), 16);
  EXPECT(as_int2(1.0 * one).y, 0x3ff00000);
  EXPECT(rint(length((double2)(3, 4) * 0x1p1000 * one) * 0x1p-1000), 5);
#endif
}
