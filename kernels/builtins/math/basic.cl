// Signs, comparisons and rounding to whole numbers.
#include "precision.h"

REAL T fabs(T x) { return __fabs(x); }

REAL T copysign(T x, T y) { return __as(T, __as(BITS, __fabs(x)) | (__as(BITS, y) & SIGN_MASK)); }

// x, negated if the sign bit of y is set.
REAL T __times_sign(T x, T y) { return __as(T, __as(BITS, x) ^ (__as(BITS, y) & SIGN_MASK)); }

// NaN stays NaN.
REAL T __within(T x, T low, T high) { return __min(__max(x, low), high); }

REAL T fmax(T x, T y) { return x != x ? y : __max(x, y); }

REAL T fmin(T x, T y) { return x != x ? y : __min(x, y); }

REAL T maxmag(T x, T y) { return __fabs(x) > __fabs(y) ? x : __fabs(y) > __fabs(x) ? y : fmax(x, y); }

REAL T minmag(T x, T y) { return __fabs(x) < __fabs(y) ? x : __fabs(y) < __fabs(x) ? y : fmin(x, y); }

REAL T fdim(T x, T y) { return x <= y ? 0 : x - y; }

REAL T mad(T a, T b, T c) { return a * b + c; }

REAL T floor(T x) { return __floor(x); }

REAL T ceil(T x) { return __ceil(x); }

REAL T trunc(T x) { return __trunc(x); }

REAL T rint(T x) { return __rint(x); }

// Adding a full half would carry the number just below a half up to 1.
REAL T round(T x) { return __trunc(x + copysign(CONSTANT(0x1.fffffep-2f, 0x1.fffffffffffffp-2), x)); }

REAL T modf(T x, T *whole) {
  *whole = __trunc(x);
  return copysign(__fabs(x) == INFINITE ? 0 : x - __trunc(x), x);
}

REAL T fract(T x, T *whole) {
  *whole = __floor(x);
  const T fraction = __min(x - __floor(x), CONSTANT(0x1.fffffep-1f, 0x1.fffffffffffffp-1));
  return x == 0 || __fabs(x) == INFINITE ? copysign((T)0, x) : fraction;
}
