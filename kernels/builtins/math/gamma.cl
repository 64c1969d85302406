// Near zero the recurrence gamma(x + 1) = x gamma(x) leads to a polynomial. Further out Stirling's series takes over,
// with the reflection gamma(x) gamma(-x) = -pi / (x sinpi(x)) for negative x.
#include "precision.h"

#define STIRLING_START 12

// 1 / gamma(1 + t) - 1 on [-1/2, 1/2], fitted for relative error.
float __reciprocal_gamma_excess(float t) {
  return t * __polynomial(t, 0.5772157f, -0.6558781f, -0.042003497f, 0.16654056f, -0.04218039f,
                          __polynomial(t, -0.009642854f, 0.007108342f, -0.0010772247f));
}

double __reciprocal_gamma_excess(double t) {
  const double upper = __polynomial(t, -2.013515255964831e-05, -1.2503728774007693e-06, 1.134087149895801e-06,
                                    -2.0596448960358899e-07, 4.264590149903022e-09, 5.40269746788716e-09);
  const double middle = __polynomial(t, -0.009621971528002312, 0.007218943243111549, -0.0011651675894972806,
                                     -0.00021524162944620747, 0.00012805025941905768, upper);
  return t * __polynomial(t, 0.5772156649015329, -0.6558780715202539, -0.04200263503409723, 0.16653861138229445,
                          -0.04219773455540774, middle);
}

REAL T __gamma_by_recurrence(T x) {
  const T n = __rint(x), reciprocal = 1 + __reciprocal_gamma_excess(x - n);
  // Each factor lies nearer to zero than x, and so is exact.
  T product = n > 0 ? 1 : x;
  for (T step = 1; step < n; step++) product *= x - step;
  for (T step = 1; step <= -n; step++) product *= x + step;
  return n > 0 ? product / reciprocal : 1 / (product * reciprocal);
}

// log(gamma(a)) - ((a - 1/2) log(a) - a + log(2 pi) / 2).
REAL T __stirling_series(T a) {
  const T z = 1 / (a * a), one = 1;
  return __polynomial(z, one / 12, one / -360, one / 1260, one / -1680, one / 1188, (T)-691 / 360360, one / 156) / a;
}

REAL T __gamma_by_stirling(T x) {
  const T a = __min(__fabs(x), CONSTANT(48, 200)), power = a - 0.5f, head = __head(a);
  const PAIR rise = __times_logarithm(__head(power), power - __head(power), __wide_log2(__log_parts_of_normal(a)));
  // log2(e) is split so that the leading product is exact.
  const PAIR sum = __exact_sum(rise.x, head * CONSTANT(-0x1.716p0f, -0x1.7154768p0));
  const T small = (__stirling_series(a) - (a - head)) * LOG2E + head * CONSTANT(0.00017605285f, 1.0542692476429138e-08);
  const PAIR parts = __wide_exp2((PAIR)(sum.x, sum.y + small + rise.y));
  const T fraction = parts.x * CONSTANT(2.5066283f, 2.5066282746310007);
  return x > 0 ? __scale(fraction, parts.y) : __scale(PI / (a * sinpi(x) * fraction), -parts.y);
}

REAL bool __is_negative_integer(T x) { return x < 0 && x == __trunc(x); }

REAL T tgamma(T x) {
  if (__is_negative_integer(x)) return UNDEFINED;
  if (__fabs(x) < STIRLING_START) return __gamma_by_recurrence(x);
  return __gamma_by_stirling(x);
}

REAL T lgamma(T x) {
  const T a = __fabs(x);
  if (__is_negative_integer(x) || a == INFINITE) return INFINITE;
  if (x > 0.5f && x < 2.5f) {
    // Around the zeros at 1 and 2, gamma(x) - 1 is found without cancellation.
    const T t = x - __rint(x), excess = __reciprocal_gamma_excess(t);
    return log1p(((x < 1.5f ? 0 : t) - excess) / (1 + excess));
  }
  if (a < 0x1p-60f) return -log(a);
  if (a < STIRLING_START) return log(__fabs(__gamma_by_recurrence(x)));
  const T positive = (a - 0.5f) * (log(a) - 1) + (CONSTANT(0.41893853f, 0.4189385332046727) + __stirling_series(a));
  if (x > 0) return positive;
  return log(PI / __fabs(a * sinpi(x))) - positive;
}

REAL T lgamma_r(T x, int *sign) {
  const bool negative = x < 0 && __floor(x) != 2 * __floor(0.5f * __floor(x));
  *sign = x == 0 || __is_negative_integer(x) ? 0 : negative ? -1 : 1;
  return lgamma(x);
}
