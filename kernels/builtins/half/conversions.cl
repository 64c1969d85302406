// Between half, held as its 16 bits, and the wider floating types.
#include "math/precision.h"

enum { __HALF_NEAREST, __HALF_TOWARDS_ZERO, __HALF_UPWARDS, __HALF_DOWNWARDS };

__componentwise float __from_half(ushort bits) {
  const int magnitude = bits & 0x7fff;
  const uint rebiased = (magnitude << 13) + ((magnitude >= 0x7c00 ? 255 - 31 : 127 - 15) << 23);
  const uint widened = magnitude < 0x400 ? as_uint(magnitude * 0x1p-24f) : rebiased;
  return as_float(widened | (uint)(bits & 0x8000) << 16);
}

// Rounds once, even from double.
__componentwise REAL ushort __to_half(T x, int rounding) {
  const bool negative = __as(SIGNED_BITS, x) < 0, nearest = rounding == __HALF_NEAREST;
  const bool outwards = rounding == (negative ? __HALF_DOWNWARDS : __HALF_UPWARDS);
  // 2^16 encodes as infinity, which a finite number never reaches by rounding inwards.
  const T a = __min(__fabs(x), (T)(nearest || outwards || __fabs(x) == INFINITE ? 0x1p16f : 65504));
  const int exponent = (int)(__as(BITS, __max(a, (T)0x1p-14f)) >> FRACTION_BITS) - BIAS;
  // Counted in units of the last place, the significand carries into the exponent by itself.
  const T units = a * __power_of_two((T)(10 - exponent));
  const T rounded = nearest ? units : outwards ? __ceil(units) : __floor(units);
  const int significand = (int)__as(BITS, rounded + INTEGER_SHIFTER) & 0xfff;
  return (x != x ? 0x7e00 : ((exponent + 14) << 10) + significand) | (negative ? 0x8000 : 0);
}
