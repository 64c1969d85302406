#include "generic.h"

#define EACH_VECTOR __generic(T, REALS) __generic(N, 1 2 3 4)
#define EACH_FLOAT_VECTOR __generic(N, 1 2 3 4)
#define V __vector(T, N)
#define FLOATS __vector(float, N)

#ifdef cl_khr_fp64
#define BY_PRECISION(for_float, for_double) ((T)(sizeof(T) == 4 ? (for_float) : (for_double)))
#else
#define BY_PRECISION(for_float, for_double) (for_float)
#endif

// Below this, a sum of squares may have lost bits to underflow.
#define SMALLEST_SAFE_SUM BY_PRECISION(0x1p-100f, 0x1p-960)
#define IS_SAFE(sum) ((sum) >= SMALLEST_SAFE_SUM && (sum) < INFINITY)
// A power of two that brings the squares of a vector with an unsafe sum into range.
#define RESCALING(sum) ((sum) < 1 ? BY_PRECISION(0x1p100f, 0x1p600) : BY_PRECISION(0x1p-66f, 0x1p-514))

EACH_VECTOR T dot(V a, V b) {
  T sum = a[0] * b[0];
  __each(i, N - 1) sum += a[i + 1] * b[i + 1];
  return sum;
}

__generic(T, REALS) __generic(N, 3 4) V cross(V a, V b) {
  V product = 0;
  product.xyz = a.yzx * b.zxy - a.zxy * b.yzx;
  return product;
}

EACH_VECTOR T length(V v) {
  if (N == 1) return __fabs(v[0]);
  const T sum = dot(v, v);
  T result = __sqrt(sum);
  if (!IS_SAFE(sum)) {
    const V scaled = v * RESCALING(sum);
    result = __sqrt(dot(scaled, scaled)) / RESCALING(sum);
  }
  return result;
}

EACH_VECTOR T distance(V a, V b) { return length(a - b); }

// Infinite components count as 1 and make the others 0. A vector of zeros stays as it is.
EACH_VECTOR __attribute__((noinline)) V __normalize_rescaled(V v, T sum) {
  V scaled = v * RESCALING(sum);
  if (dot(scaled, scaled) == INFINITY)
    __each(i, N) scaled[i] = __fabs(v[i]) == INFINITY ? copysign((T)1, v[i]) : 0 * v[i];
  const T scaled_sum = dot(scaled, scaled);
  return scaled_sum == 0 ? v : scaled / __sqrt(scaled_sum);
}

EACH_VECTOR V normalize(V v) {
  const T sum = dot(v, v);
  V result = v * (1 / __sqrt(sum));
  if (!IS_SAFE(sum)) result = __normalize_rescaled(v, sum);
  return result;
}

EACH_FLOAT_VECTOR float fast_length(FLOATS v) { return __sqrt(dot(v, v)); }

EACH_FLOAT_VECTOR float fast_distance(FLOATS a, FLOATS b) { return fast_length(a - b); }

EACH_FLOAT_VECTOR FLOATS fast_normalize(FLOATS v) {
  const float sum = dot(v, v);
  const float factor = 1 / __sqrt(sum);
  return v * (sum == 0 ? 1 : factor);
}
