// Exact remainders, by long division half a significand at a time.
#include "precision.h"

#define QUOTIENT_BITS BY_PRECISION(12, 26)

// The remainder and quotient of positive numbers. The remainder is exact if the quotient fits QUOTIENT_BITS.
REAL PAIR __divide_once(T a, T b) {
  const T quotient = __trunc(a / b), head = __head(b);
  const T rest = a - quotient * head - quotient * (b - head);
  // The division may have rounded up to a whole number.
  return (PAIR)(rest < 0 ? rest + b : rest, rest < 0 ? quotient - 1 : quotient);
}

REAL COLD T __fmod_far(T a, T b) {
  if (!(a < INFINITE && b > 0)) return UNDEFINED;
  while (a >= b) a = __divide_once(a, ldexp(b, __max(ilogb(a) - ilogb(b) - (QUOTIENT_BITS - 2), 0))).x;
  return a;
}

REAL T fmod(T x, T y) {
  const T a = __fabs(x), b = __fabs(y);
  const PAIR division = __divide_once(a, b);
  T rest = division.x;
  if (!(division.y < (1 << QUOTIENT_BITS) - 1 && rest == rest)) rest = __fmod_far(a, b);
  return __times_sign(rest, x);
}

REAL T remquo(T x, T y, int *quotient) {
  const T b = __fabs(y);
  // Whole multiples of 128 b change neither the remainder nor the seven bits of the quotient that are asked for.
  const T a = fmod(__fabs(x), 128 * b);
  const PAIR division = __divide_once(a, b);
  const T below = a < b ? a : division.x, above = b - below;
  const int count = (int)division.y;
  const bool up = below > above || (below == above && (count & 1));
  const int low_bits = (count + up) & 127;
  *quotient = (x < 0) != (y < 0) ? -low_bits : low_bits;
  return __times_sign(up ? -above : below, x);
}

REAL T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}
