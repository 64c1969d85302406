// Exact remainders, by long division half a significand at a time.
#include "precision.h"

#define QUOTIENT_BITS BY_PRECISION(12, 26)
// The low bits of a smaller divisor are subnormal, which some devices flush. So it is scaled up.
#define TINY_DIVISOR 0x1p-96f

// The remainder and quotient of positive numbers. The remainder is exact if the quotient fits QUOTIENT_BITS.
REAL PAIR __divide_once(T a, T b) {
  const T quotient = __trunc(a / b), head = __head(b);
  const T rest = a - quotient * head - quotient * (b - head);
  // The division may have rounded up to a whole number or, where it is inexact, fallen short of one.
  return rest < 0 ? (PAIR)(rest + b, quotient - 1) : rest >= b ? (PAIR)(rest - b, quotient + 1) : (PAIR)(rest, quotient);
}

REAL T __reduce(T a, T b) {
  while (a >= b) a = __divide_once(a, ldexp(b, __max(ilogb(a) - ilogb(b) - (QUOTIENT_BITS - 2), 0))).x;
  return a;
}

REAL COLD T __fmod_far(T a, T b) {
  if (!(a < INFINITE && b > 0)) return UNDEFINED;
  const bool tiny = b < TINY_DIVISOR;
  const T rest = __reduce(a, tiny ? b * 0x1p64f : b);
  return tiny ? __reduce(rest * 0x1p64f, b * 0x1p64f) * 0x1p-64f : rest;
}

REAL T fmod(T x, T y) {
  const T a = __fabs(x), b = __fabs(y);
  const PAIR division = __divide_once(a, b);
  T rest = division.x;
  if (!(division.y < (1 << QUOTIENT_BITS) - 1 && rest == rest && b >= TINY_DIVISOR)) rest = __fmod_far(a, b);
  return __times_sign(rest, x);
}

REAL T remquo(T x, T y, int *quotient) {
  const bool tiny = __fabs(y) < TINY_DIVISOR;
  const T scale = tiny ? 0x1p64f : 1, b = __fabs(y) * scale;
  // Whole multiples of 128 b change neither the remainder nor the seven bits of the quotient that are asked for.
  const T a = fmod(__fabs(x), 128 * __fabs(y)) * scale;
  const PAIR division = __divide_once(a, b);
  const T below = a < b ? a : division.x, above = b - below;
  const int count = (int)division.y;
  const bool up = below > above || (below == above && (count & 1));
  const int low_bits = (count + up) & 127;
  *quotient = (x < 0) != (y < 0) ? -low_bits : low_bits;
  return __times_sign((up ? -above : below) * (tiny ? 0x1p-64f : 1), x);
}

REAL T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}
