// A correctly rounded a * b + c from separate multiplications and additions.
#include "precision.h"

// Two numbers whose sum rounds as a * b + c does, if nothing overflows or underflows.
REAL PAIR __fma_terms(T a, T b, T c) {
  const PAIR product = __exact_product(a, b), sum = __exact_sum(product.x, c);
  return (PAIR)(sum.x, __odd_sum(sum.y, product.y));
}

// Works on significands, and puts the exponent back last.
REAL COLD T __fma_extreme(T a, T b, T c) {
  if (!(__fabs(a) < INFINITE && __fabs(b) < INFINITE) || a == 0 || b == 0) return a * b + c;
  if (!(__fabs(c) < INFINITE)) return c;
  if (c == 0) return a * b;

  int a_exponent, b_exponent, c_exponent;
  const T a_fraction = frexp(a, &a_exponent), b_fraction = frexp(b, &b_exponent), c_fraction = frexp(c, &c_exponent);
  const int exponent = a_exponent + b_exponent, gap = c_exponent - exponent;
  if (gap > FRACTION_BITS + 4) return c;
  // Far below the product's last bit, only the sign of c can matter.
  const PAIR terms = __fma_terms(a_fraction, b_fraction, ldexp(c_fraction, __max(gap, -3 * FRACTION_BITS)));
  const PAIR sum = __exact_sum(terms.x, terms.y);
  const T smallest_normal = ldexp((T)1, 1 - BIAS - exponent);
  if (__fabs(sum.x) > smallest_normal || sum.x == 0) return ldexp(sum.x, exponent);

  // Beside the smallest normal number, the sum rounds once, at the place where a subnormal ends.
  const T offset = copysign(smallest_normal, sum.x);
  const PAIR raised = __exact_sum(offset, sum.x);
  return copysign(ldexp(raised.x + __odd_sum(raised.y, sum.y) - offset, exponent), sum.x);
}

REAL T __fma_by_halves(T a, T b, T c) {
  const PAIR terms = __fma_terms(a, b, c);
  T result = terms.y == 0 ? terms.x : terms.x + terms.y;
  // No partial product of floats may be even subnormal, since a device may flush those.
  const bool tiny = sizeof(T) == 4 && __min(__fabs(a), __fabs(b)) < 0x1p-100f;
  const bool underflows = (tiny || __fabs(a * b) < CONSTANT(0x1p-76f, 0x1p-960)) && a != 0 && b != 0;
  if (underflows || !(__fabs(result) < INFINITE)) result = __fma_extreme(a, b, c);
  return result;
}

#ifdef cl_khr_fp64
double fma(double a, double b, double c) { return __fma_by_halves(a, b, c); }

// The product is exact in double. Rounding the sum twice can mislead only when it lands midway between two floats.
float fma(float a, float b, float c) {
  const double product = (double)a * b;
  double sum = product + c;
  if ((uint)as_ulong(sum) << 4 == 0) sum = __odd_sum(product, (double)c);
  return (float)sum;
}
#else
float fma(float a, float b, float c) { return __fma_by_halves(a, b, c); }
#endif
