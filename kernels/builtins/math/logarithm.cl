// Logarithms of x = m 2^n, with m in [sqrt(1/2), sqrt(2)), from log(m) = 2 atanh(s) where s = (m - 1) / (m + 1).
#include "precision.h"

// m and n for a positive normal x.
REAL PAIR __log_parts_of_normal(T x) {
  const BITS lowest = __as(BITS, CONSTANT(M_SQRT1_2_F, M_SQRT1_2)), above = __as(BITS, x) - lowest;
  const int n = (int)(above >> (WIDTH - 32)) >> (FRACTION_BITS - (WIDTH - 32));
  return (PAIR)(__as(T, (above & FRACTION_MASK) + lowest), (T)n);
}

// Where the logarithm is infinite or NaN, n carries it.
REAL COLD PAIR __log_parts_of_other(T x) {
  if (x > 0 && x < SMALLEST_NORMAL) return __log_parts_of_normal(x * 0x1p64f) - (PAIR)(0, 64);
  return (PAIR)(1, x == 0 ? -INFINITE : x > 0 ? x : UNDEFINED);
}

REAL PAIR __log_parts(T x) {
  PAIR parts = __log_parts_of_normal(x);
  if (!(x >= SMALLEST_NORMAL && x <= LARGEST)) parts = __log_parts_of_other(x);
  return parts;
}

// (2 atanh(s) - 2 s) / s^3 in z = s^2, for |s| up to 3 - 2 sqrt(2).
float __atanh_series(float z) { return __polynomial(z, 0.66666776f, 0.39977583f, 0.29870808f); }

double __atanh_series(double z) {
  return __polynomial(z, 0.6666666666666735, 0.399999999994108, 0.2857142874313963, 0.22222198503260548,
                      0.1818356769890919, 0.1531396914859393, 0.14796727082005467);
}

// (m - 1) - log(m). As m - 1 is exact, only this small term suffers from the rounding of s.
REAL T __log_shortfall(T m) {
  const T s = (m - 1) / (m + 1), z = s * s;
  return s * (m - 1 - z * __atanh_series(z));
}

REAL T log(T x) {
  const PAIR parts = __log_parts(x);
  return parts.y * LN2 + (parts.x - 1 - __log_shortfall(parts.x));
}

REAL T log2(T x) {
  const PAIR parts = __log_parts(x);
  return parts.y + (parts.x - 1 - __log_shortfall(parts.x)) * LOG2E;
}

REAL T log10(T x) {
  const PAIR parts = __log_parts(x);
  const T f = parts.x - 1, head = __head(f);
  // log10(e) is split too, so that the leading product is exact.
  const T small = (f - head - __log_shortfall(parts.x)) * CONSTANT(M_LOG10E_F, M_LOG10E) +
                  head * CONSTANT(-3.168997e-05f, -2.6524694553078553e-09) + parts.y * LOG10_2_TAIL;
  const T result = parts.y * LOG10_2_HEAD + (head * CONSTANT(0x1.bccp-2f, 0x1.bcb7b18p-2) + small);
  return __fabs(parts.y) == INFINITE ? parts.y : result;
}

REAL T log1p(T x) {
  const T sum = 1 + x;
  const PAIR parts = __log_parts(sum);
  // What the sum lost to rounding comes back through the logarithm's derivative.
  const T small = (x - (sum - 1)) / sum + parts.y * LN2_TAIL - __log_shortfall(parts.x);
  const T result = parts.y * LN2_HEAD + (parts.x - 1 + small);
  return copysign(__fabs(parts.y) == INFINITE ? parts.y : result, x);
}
