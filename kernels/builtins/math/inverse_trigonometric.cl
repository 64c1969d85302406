// Each function serves radians and half turns: `radian` is one radian in the result's unit, and `straight` is pi
// radians. All fits here minimise the relative error.
#include "precision.h"

#define IN_RADIANS (T)1, PI
#define IN_HALF_TURNS CONSTANT(M_1_PI_F, M_1_PI), (T)1

// (atan(t) - t) / t^3 in z = t^2, on [0, 1].
float __atan_series(float z) {
  return __polynomial(z, -0.3333239f, 0.1997418f, -0.14041123f, 0.09967902f, -0.060194988f, 0.024728294f,
                      -0.0048209247f);
}

double __atan_series(double z) {
  return __polynomial(z, -0.3333333333333315, -0.7466296405309446, -0.5853987359217279, -0.19085311549746137,
                      -0.023698244472005386, -0.0007486174957658368) /
         __polynomial(z, 1.0, 2.839888921592298, 3.031558132166832, 1.5077323067193564, 0.3503972887020199,
                      0.033086665371827105, 0.0008296593417900499);
}

// The angle of (run, rise), both positive. A NaN in either reaches the ratio.
REAL T __first_quadrant_angle(T rise, T run, T radian, T straight) {
  const T t = __min(rise, run) / __max(run, rise), z = t * t;
  const T angle = (t + t * z * __atan_series(z)) * radian;
  // The diagonal is a case of its own: two zeros or infinities have no ratio, and programs take 4 atan(1) for pi.
  return rise > run ? 0.5f * straight - angle : rise != run ? angle : run == 0 ? 0 : 0.25f * straight;
}

REAL T __atan2(T y, T x, T radian, T straight) {
  const T angle = __first_quadrant_angle(__fabs(y), __fabs(x), radian, straight);
  return __times_sign(__as(SIGNED_BITS, x) < 0 ? straight - angle : angle, y);
}

REAL T atan2(T y, T x) { return __atan2(y, x, IN_RADIANS); }

REAL T atan2pi(T y, T x) { return __atan2(y, x, IN_HALF_TURNS); }

REAL T atan(T x) { return __times_sign(__first_quadrant_angle(__fabs(x), (T)1, IN_RADIANS), x); }

REAL T atanpi(T x) { return __times_sign(__first_quadrant_angle(__fabs(x), (T)1, IN_HALF_TURNS), x); }

// (asin(s) - s) / s^3 in z = s^2, on [0, 1/4].
float __asin_series(float z) {
  return __polynomial(z, 0.16666752f, 0.0749531f, 0.04546902f, 0.024185505f, 0.042157006f);
}

double __asin_series(double z) {
  const double upper = __polynomial(z, 0.013885261510496363, 0.012169038079992383, 0.006528729226679435,
                                    0.0195262067032493, -0.016221044508556288, 0.031910092155385726);
  return __polynomial(z, 0.16666666666665408, 0.07500000000336962, 0.04464285682843682, 0.03038195913109413,
                      0.022371758209620587, 0.017359702209164562, upper);
}

// asin(a) for a up to 1/2, and acos(a) = 2 asin(sqrt((1 - a) / 2)) above.
REAL T __nearer_arc(T a) {
  const T z = __min(a * a, 0.5f - 0.5f * a), s = a > 0.5f ? __sqrt(z) : a;
  const T angle = s + s * z * __asin_series(z);
  return a > 0.5f ? angle + angle : angle;
}

REAL T __asin(T x, T radian, T straight) {
  const T a = __fabs(x), arc = __nearer_arc(a) * radian;
  return __times_sign(a > 0.5f ? 0.5f * straight - arc : arc, x);
}

REAL T __acos(T x, T radian, T straight) {
  const T arc = __times_sign(__nearer_arc(__fabs(x)) * radian, x);
  return x > 0.5f ? arc : x < -0.5f ? straight + arc : 0.5f * straight - arc;
}

REAL T asin(T x) { return __asin(x, IN_RADIANS); }

REAL T asinpi(T x) { return __asin(x, IN_HALF_TURNS); }

REAL T acos(T x) { return __acos(x, IN_RADIANS); }

REAL T acospi(T x) { return __acos(x, IN_HALF_TURNS); }
