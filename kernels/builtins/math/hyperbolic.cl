// The hyperbolic functions and their inverses.
#include "precision.h"

// Beyond this, 1 is lost beside the square.
#define HUGE_ARGUMENT 0x1p28f

// e^a / 2, which is still finite a little past where e^a overflows.
REAL T __half_exp(T a) {
  const PAIR parts = __exp_parts(__min(a, CONSTANT(91, 712)));
  return __scale(1 + __expm1_near_zero(parts.x), parts.y - 1);
}

// (sinh(x) - x) / x^3 in z = x^2, on [0, 1], fitted for relative error.
float __sinh_series(float z) { return __polynomial(z, 0.16666716f, 0.008330274f, 0.00020372833f); }

double __sinh_series(double z) {
  return __polynomial(z, 0.16666666666666669, 0.008333333333332945, 0.00019841269841558998, 2.7557319119651563e-06,
                      2.5052128770878064e-08, 1.6056839886626207e-10, 7.771023347819118e-13);
}

REAL T sinh(T x) {
  const T a = __fabs(x), z = a * a, near = a + a * z * __sinh_series(z), rising = __half_exp(a);
  return __times_sign(a < 1 ? near : rising - 0.25f / rising, x);
}

REAL T cosh(T x) {
  const T rising = __half_exp(__fabs(x));
  return rising + 0.25f / rising;
}

REAL T tanh(T x) {
  const PAIR parts = __exp_parts(2 * __min(__fabs(x), (T)20));
  const T scale = __power_of_two(parts.y), excess = scale * __expm1_near_zero(parts.x) + (scale - 1);
  return __times_sign(excess / (excess + 2), x);
}

REAL T asinh(T x) {
  const T a = __fabs(x), excess = a + a * a / (1 + __sqrt(a * a + 1));
  return __times_sign(log1p(a > HUGE_ARGUMENT ? a - 1 : excess) + (a > HUGE_ARGUMENT ? LN2 : 0), x);
}

REAL T acosh(T x) {
  const T above = x - 1, excess = above + __sqrt(above * above + 2 * above);
  const T result = log1p(x > HUGE_ARGUMENT ? above : excess) + (x > HUGE_ARGUMENT ? LN2 : 0);
  return x < 1 ? UNDEFINED : result;
}

REAL T atanh(T x) {
  const T a = __fabs(x);
  return __times_sign(0.5f * log1p(2 * a / (1 - a)), x);
}
