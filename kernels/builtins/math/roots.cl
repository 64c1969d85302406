// Square roots, cube roots and hypot.
#include "precision.h"

REAL T sqrt(T x) { return __sqrt(x); }

REAL T rsqrt(T x) { return 1 / __sqrt(x); }

// One of Halley's steps towards the cube root of x, which triples the correct digits.
REAL T __refine_cbrt(T root, T x) {
  const T cube = root * root * root;
  return root + root * ((x - cube) / (cube + cube + x));
}

REAL T cbrt(T x) {
  const bool ordinary = x != 0 && __fabs(x) < INFINITE;
  const PAIR parts = __log_parts(ordinary ? __fabs(x) : 1);
  const T third = __rint(parts.y * (1.0f / 3)), left = parts.y - 3 * third;
  // The first quadratic fits cbrt(m) on [sqrt(1/2), sqrt(2)]. The second passes through cbrt(2^n) at -1, 0 and 1.
  const T guess = __polynomial(parts.x, (T)0.5537213f, (T)0.5536303f, (T)-0.10746177f) *
                  __polynomial(left, (T)1, (T)0.23311026f, (T)0.026810788f);
  const T reduced = parts.x * __power_of_two(left);
  T root = __refine_cbrt(guess, reduced);
  if (sizeof(T) == 8) root = __refine_cbrt(root, reduced);
  return ordinary ? __times_sign(root * __power_of_two(third), x) : x;
}

REAL T hypot(T x, T y) {
  // Scaling by the larger side's exponent keeps the squares in range.
  const T larger = __within(__max(__fabs(x), __fabs(y)), SMALLEST_NORMAL, 1 / SMALLEST_NORMAL);
  const BITS exponent = __as(BITS, larger) & ~FRACTION_MASK;
  const T inverse = __as(T, 2 * __as(BITS, (T)1) - exponent), a = x * inverse, b = y * inverse;
  const T result = __sqrt(a * a + b * b) * __as(T, exponent);
  return __fabs(x) == INFINITE || __fabs(y) == INFINITE ? INFINITE : result;
}
