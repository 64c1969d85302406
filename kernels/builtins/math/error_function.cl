// erf and erfc. All fits here minimise the relative error.
#include "precision.h"

// erfc(a) e^(a^2) on [0, 10.1] in float and [0, 27.3] in double, past which erfc underflows.
float __scaled_erfc(float a) {
  return __polynomial(a, 1.0f, 1.0223637f, 0.47678107f, 0.0958875f) /
         __polynomial(a, 1.0f, 2.1507242f, 1.9038662f, 0.8444979f, 0.1699761f);
}

// Even and odd terms are summed apart, which halves the chain of roundings.
double __scaled_erfc(double a) {
  const double z = a * a;
  const double dividend =
      __polynomial(z, 1.0, 2.3731181765298737, 0.7795951813840887, 0.06516439967786099, 0.0011849950142478714) +
      a * __polynomial(z, 2.190191124262487, 1.6335889018618301, 0.266385307717497, 0.01104210822561881,
                       6.225130271758613e-05);
  const double divisor =
      __polynomial(z, 1.0, 5.11772375784082, 3.1218918783180607, 0.48188631283727074, 0.019626796030542962,
                   0.00011033756122601768) +
      a * __polynomial(z, 3.3185702913579904, 4.842004259855252, 1.4384966844830978, 0.11655106550813947,
                       0.002100348976256956);
  return dividend / divisor;
}

REAL T erfc(T x) {
  const T a = __min(__fabs(x), CONSTANT(10.1f, 27.3)), head = __head(a), n = __rint(a * a * -LOG2E);
  // e^(-a^2) would magnify the square's rounding by a^2, so the square enters the reduction in two pieces.
  const T r = (n * -LN2_HEAD - head * head) + ((head - a) * (head + a) - n * LN2_TAIL);
  const T result = __scale(__scaled_erfc(a) * __exp_near_zero(r), n);
  return x < 0 ? 2 - result : result;
}

// The ratio fits erf(a) / a in z = a^2, for a up to 3.92, from where erf rounds to 1.
float erf(float x) {
  const float a = __fabs(x), z = a * a;
  const float ratio = __polynomial(z, 1.1283789f, 0.31518355f, 0.067628354f, 0.008607354f, 0.0003068171f) /
                      __polynomial(z, 1.0f, 0.6126487f, 0.16419387f, 0.024819432f, 0.0021689706f, 1.7879745e-05f);
  return __times_sign(a > 3.92f ? 1 : __min(a * ratio, 1.0f), x);
}

// The polynomial fits erf(x) / x in z = x^2, on [0, 1].
double erf(double x) {
  const double z = x * x;
  if (z > 1) return __times_sign(1 - erfc(__fabs(x)), x);
  const double upper = __polynomial(z, 0.00012055292354877898, -1.4924691549192683e-05, 1.644690153576953e-06,
                                    -1.6204711251632297e-07, 1.370461218571221e-08, -7.768458375397142e-10);
  return x * __polynomial(z, 1.1283791670955126, -0.3761263890318346, 0.11283791670942665, -0.026866170642932567,
                          0.00522397760494387, -0.0008548325882080488, upper);
}
