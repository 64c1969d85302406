// Arithmetic that keeps its rounding error, as a pair whose sum is the true result.
#include "precision.h"

// The upper 12 or 26 bits of x. A head times a head, or times what a head leaves over, is exact.
REAL T __head(T x) { return __as(T, __as(BITS, x) & ((BITS)-1 << BY_PRECISION(12, 27))); }

REAL PAIR __exact_sum(T a, T b) {
  const T sum = a + b, part = sum - a;
  return (PAIR)(sum, (a - (sum - part)) + (b - part));
}

// Unlike __head this rounds, so that what it leaves over also fits in half a significand.
REAL T __rounded_head(T x) {
  const T spread = x * CONSTANT(0x1p12f + 1, 0x1p27 + 1);
  return spread - (spread - x);
}

// Exact unless a partial product underflows. Overflow gives NaN or infinity.
REAL PAIR __exact_product(T a, T b) {
  const T product = a * b, a1 = __rounded_head(a), a2 = a - a1, b1 = __rounded_head(b), b2 = b - b1;
  return (PAIR)(product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2);
}

// a + b, or its odd neighbour if it is inexact. Rounding that again to fewer bits is as good as rounding once.
REAL T __odd_sum(T a, T b) {
  const PAIR sum = __exact_sum(a, b);
  const BITS bits = __as(BITS, sum.x);
  const BITS truncated = bits - ((bits ^ __as(BITS, sum.y)) >> (WIDTH - 1));
  return __fabs(sum.y) > 0 ? __as(T, truncated | 1) : sum.x;
}
