// Integer functions. Narrow types are promoted to int, where nothing overflows.
#include "generic.h"

#define EACH_INTEGER __generic(T, INTEGERS) __componentwise
#define U __unsigned_of(T)

EACH_INTEGER U abs(T x) { return IS_SIGNED(T) ? __max(x, (T)-(U)x) : x; }

EACH_INTEGER U abs_diff(T a, T b) { return (U)__max(a, b) - (U)__min(a, b); }

EACH_INTEGER T add_sat(T a, T b) {
  if (sizeof(T) < 4) return clamp((int)a + (int)b, (int)LEAST(T), (int)GREATEST(T));
  const T sum = (U)a + (U)b;
  if (!IS_SIGNED(T)) return sum < a ? GREATEST(T) : sum;
  return ((sum ^ a) & (sum ^ b)) < 0 ? (a < 0 ? LEAST(T) : GREATEST(T)) : sum;
}

EACH_INTEGER T sub_sat(T a, T b) {
  if (!IS_SIGNED(T)) return __max(a, b) - b;
  const T difference = (U)a - (U)b;
  return ((a ^ b) & (difference ^ a)) < 0 ? (a < 0 ? LEAST(T) : GREATEST(T)) : difference;
}

EACH_INTEGER T hadd(T a, T b) { return (a & b) + ((a ^ b) >> 1); }

EACH_INTEGER T rhadd(T a, T b) { return (a | b) - ((a ^ b) >> 1); }

EACH_INTEGER T clz(T x) { return __clz((U)x) - (sizeof(T) < 4 ? 32 - BITS(T) : 0); }

EACH_INTEGER T popcount(T x) { return __popcount((U)x); }

EACH_INTEGER T rotate(T x, T count) { return (U)x << (count & (BITS(T) - 1)) | (U)x >> ((BITS(T) - count) & (BITS(T) - 1)); }

EACH_INTEGER T mad_hi(T a, T b, T c) { return mul_hi(a, b) + c; }

#define WITH_WIDER_TYPE(T, WIDE) \
  __componentwise T mul_hi(T a, T b) { return (WIDE)a * b >> BITS(T); } \
  __componentwise T mad_sat(T a, T b, T c) { return __convert_saturated((T)0, (WIDE)a * b + c); }
WITH_WIDER_TYPE(char, int)
WITH_WIDER_TYPE(uchar, uint)
WITH_WIDER_TYPE(short, int)
WITH_WIDER_TYPE(ushort, uint)
WITH_WIDER_TYPE(int, long)
WITH_WIDER_TYPE(uint, ulong)

__componentwise ulong mul_hi(ulong a, ulong b) {
  const ulong a_low = (uint)a, a_high = a >> 32, b_low = (uint)b, b_high = b >> 32;
  const ulong first = a_high * b_low + (a_low * b_low >> 32);
  const ulong second = a_low * b_high + (uint)first;
  return a_high * b_high + (first >> 32) + (second >> 32);
}

// Read as unsigned, a negative factor is 2^64 too large, which adds the other factor to the high half.
__componentwise long mul_hi(long a, long b) { return mul_hi((ulong)a, (ulong)b) - (a >> 63 & b) - (b >> 63 & a); }

// The exact result has 128 bits, and fits if its high half only extends its low half.
__generic(T, long ulong) __componentwise T mad_sat(T a, T b, T c) {
  const T low = (ulong)a * (ulong)b + (ulong)c;
  const T high = mul_hi(a, b) + ((ulong)low < (ulong)c) - (c < 0);
  return high == -(T)(low < 0) ? low : high < 0 ? LEAST(T) : GREATEST(T);
}

#define UPSAMPLE(T, WIDE) \
  __componentwise WIDE upsample(T high, __unsigned_of(T) low) { return (WIDE)high << BITS(T) | low; }
UPSAMPLE(char, short)
UPSAMPLE(uchar, ushort)
UPSAMPLE(short, int)
UPSAMPLE(ushort, uint)
UPSAMPLE(int, long)
UPSAMPLE(uint, ulong)

// The result is implementation-defined for factors over 24 bits. Here it is the full product's low half.
__generic(T, int uint) __componentwise T mul24(T a, T b) { return a * b; }

__generic(T, int uint) __componentwise T mad24(T a, T b, T c) { return a * b + c; }
