// |x|^y is 2^(y log2|x|). The exponential magnifies the product's error by up to a thousand, so the logarithm is
// "wide": a head of half a significand, and a tail that takes it well past the type's precision.
#include "precision.h"

// s = (m - 1) / (m + 1), wide.
REAL PAIR __wide_log_ratio(T m) {
  const T f = m - 1, inverse = 1 / (m + 1), head = __head(f * inverse), f_head = __head(f);
  return (PAIR)(head, (f - (head + head) - head * f_head - head * (f - f_head)) * inverse);
}

// log2(m) = 2 atanh(s) / ln(2), as an exact product and a correction. The polynomial fits the terms after the first.
float2 __log2_terms(float m) {
  const float2 ratio = __wide_log_ratio(m);
  const float s = ratio.x + ratio.y, leading = 0x1.716p1f;
  const float rest = s * __polynomial(s * s, -0.0003521057f, 0.96179825f, 0.57675654f, 0.43090096f);
  return (float2)(ratio.x * leading, ratio.y * leading + rest);
}

// Double needs the second term wide too: 3 atanh(s) = 3 s + s^3 + s^5 P(s^2), times 2 / (3 ln(2)).
double2 __log2_terms(double m) {
  const double2 ratio = __wide_log_ratio(m);
  const double s = ratio.x + ratio.y, z = s * s, square = ratio.x * ratio.x, square_head = __head(square);
  const double cube_tail = ratio.x * (square - square_head + 3 * s * ratio.y);
  const double higher = s * z * z * __polynomial(z, 0.600000000000034, 0.4285714285514482, 0.33333333780602653,
                                                 0.2727267649391095, 0.2308013839279245, 0.1988517495244753,
                                                 0.19794940953983003);
  const double first = 3 * ratio.x, second = ratio.x * square_head, head = __head(first + second);
  const double tail = (first - head + second) + (3 * ratio.y + cube_tail) + higher;
  return (double2)(head * 0x1.ec709ep-1, head * -7.028461650952758e-09 + tail * 0.9617966939259756);
}

// log2 of what __log_parts took apart.
REAL PAIR __wide_log2(PAIR parts) {
  const PAIR terms = __log2_terms(parts.x);
  const T head = __head(parts.y + terms.x + terms.y);
  return (PAIR)(head, parts.y - head + terms.x + terms.y);
}

// The product of two wide numbers, as an exact product and a correction.
REAL PAIR __times_logarithm(T head, T tail, PAIR logarithm) {
  return (PAIR)(head * logarithm.x, tail * logarithm.x + (head + tail) * logarithm.y);
}

// 2 to the sum of a pair, as the two arguments of __scale.
REAL PAIR __wide_exp2(PAIR power) {
  const T n = __rint(power.x + power.y);
  return (PAIR)(1 + __expm1_near_zero((power.x - n + power.y) * LN2), n);
}

REAL T __power_of_parts(PAIR base, T y, T tail) {
  const PAIR power = __times_logarithm(__head(y), tail, __wide_log2(base));
  const T limit = 1.5f * BIAS;
  const PAIR parts = __wide_exp2((PAIR)(__within(power.x, -limit, limit), __within(power.y, (T)-1, (T)1)));
  return __scale(parts.x, parts.y);
}

REAL COLD T __power_of_other(T a, T y, T tail) {
  if (y == 0 || a == 1) return 1;
  if (a != a || y != y) return UNDEFINED;
  if (a == INFINITE || __fabs(y) == INFINITE) return (a > 1) == (y > 0) ? INFINITE : 0;
  return __power_of_parts(__log_parts_of_other(a), y, tail);
}

// |x| to the power __head(y) + tail, of which y is the nearest number, where __is_plain_power(|x|, y).
REAL T __plain_power(T x, T y, T tail) { return __power_of_parts(__log_parts_of_normal(__fabs(x)), y, tail); }

REAL bool __is_plain_power(T x, T y) { return x >= SMALLEST_NORMAL && x <= LARGEST && __fabs(y) <= LARGEST; }

// Extends __plain_power's result to every x and y. Zero is too common a base to send out of line.
REAL T __any_power(T plain, T x, T y, T tail) {
  const T a = __fabs(x);
  T result = a != 0 ? plain : y > 0 ? 0 : y < 0 ? INFINITE : 1;
  if (!__is_plain_power(a == 0 ? 1 : a, y)) result = __power_of_other(a, y, tail);
  return result;
}

REAL T __power(T x, T y, T tail) { return __any_power(__plain_power(x, y, tail), x, y, tail); }

REAL T pow(T x, T y) {
  if (y == 2) return x * x;
  const T tail = y - __head(y), plain = __plain_power(x, y, tail);
  if (__is_plain_power(x, y)) return plain;
  const T magnitude = __any_power(plain, x, y, tail);
  const bool whole = y == __trunc(y), odd = whole && y != 2 * __trunc(0.5f * y);
  return odd ? __times_sign(magnitude, x) : !whole && x < 0 && x > -INFINITE ? UNDEFINED : magnitude;
}

REAL T powr(T x, T y) {
  const T tail = y - __head(y), plain = __plain_power(x, y, tail);
  if (__is_plain_power(x, y)) return plain;
  const bool undefined = y == 0 ? x == 0 || x == INFINITE : x == 1;
  return undefined || !(x >= 0) ? UNDEFINED : __any_power(plain, x, y, tail);
}

// n - __head(n), with the bits of n that a float cannot hold.
REAL T __integer_tail(T head, int n) { return (T)(n & ~0xff) - head + (T)(n & 0xff); }

REAL T pown(T x, int n) {
  if (n == 2) return x * x;
  const T magnitude = __power(x, (T)n, __integer_tail(__head((T)n), n));
  return n & 1 ? __times_sign(magnitude, x) : magnitude;
}

REAL T rootn(T x, int n) {
  const T y = 1 / (T)n, y_head = __head(y), n_head = __head((T)n);
  const T magnitude = __power(x, y, (1 - y_head * n_head - y_head * __integer_tail(n_head, n)) * y);
  return n & 1 ? __times_sign(magnitude, x) : x < 0 || n == 0 ? UNDEFINED : magnitude;
}
