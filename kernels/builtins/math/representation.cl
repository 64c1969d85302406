// Functions of a number's exponent and significand.
#include "precision.h"

// 2^n, which must be a normal number.
REAL T __power_of_two(T n) { return __as(T, __as(BITS, n + (INTEGER_SHIFTER + BIAS)) << FRACTION_BITS); }

// x * 2^n, rounded once, for x near 1 and a whole n up to 1.7 times the largest exponent. Two factors reach the
// subnormals and infinity.
REAL T __scale(T x, T n) {
  const BITS both = __as(BITS, n + (INTEGER_SHIFTER + 2 * BIAS)), first = both >> 1;
  return x * __as(T, first << FRACTION_BITS) * __as(T, (both - first) << FRACTION_BITS);
}

REAL T frexp(T x, int *exponent) {
  const bool subnormal = __fabs(x) < SMALLEST_NORMAL, ordinary = x != 0 && __fabs(x) < INFINITE;
  const BITS bits = __as(BITS, __fabs(x) * (subnormal ? (T)0x1p64f : 1));
  *exponent = ordinary ? (int)(bits >> FRACTION_BITS) - (subnormal ? BIAS + 63 : BIAS - 1) : 0;
  return ordinary ? copysign(__as(T, (bits & FRACTION_MASK) | __as(BITS, (T)0.5f)), x) : x;
}

REAL COLD T __ldexp_far(T x, int n) {
  int exponent;
  const T fraction = frexp(x, &exponent), limit = 1.5f * BIAS;
  return __scale(fraction, __within((T)n + exponent, -limit, limit));
}

REAL T ldexp(T x, int n) {
  T result = x * __power_of_two((T)n);
  if ((uint)n + (BIAS - 1) >= 2 * BIAS) result = __ldexp_far(x, n);
  return result;
}

REAL int ilogb(T x) {
  int exponent;
  frexp(x, &exponent);
  return x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : __fabs(x) == INFINITE ? INT_MAX : exponent - 1;
}

REAL T logb(T x) { return x == 0 ? -INFINITE : __fabs(x) < INFINITE ? (T)ilogb(x) : __fabs(x); }

REAL T nan(BITS code) { return __as(T, __as(BITS, UNDEFINED) | (code & FRACTION_MASK)); }

REAL T nextafter(T x, T y) {
  const BITS bits = __as(BITS, x);
  const T next = x == 0 ? copysign(__as(T, (BITS)1), y) : __as(T, (x < y) == (x > 0) ? bits + 1 : bits - 1);
  return x == y ? y : x != x || y != y ? UNDEFINED : next;
}
