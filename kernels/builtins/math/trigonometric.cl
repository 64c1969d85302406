// Sine and cosine come together from an angle r + n pi/2, with r in [-pi/4, pi/4]. Nothing before the one rare branch
// depends on which is wanted, so sin(x) and cos(x) share all their work. All fits here minimise the relative error.
#include "precision.h"

// sin(r) and cos(r) on [-pi/4, pi/4].
float2 __sincos_near_zero(float r) {
  const float z = r * r;
  return (float2)(r + r * z * __polynomial(z, -0.16666654f, 0.008332117f, -0.00019510213f),
                  __polynomial(z, 1.0f, -0.49999884f, 0.041655697f, -0.0013590622f));
}

double2 __sincos_near_zero(double r) {
  const double z = r * r;
  const double odd = __polynomial(z, -0.1666666666666663, 0.008333333333321822, -0.0001984126982933422,
                                  2.7557313527926767e-06, -2.505073247781912e-08, 1.5895310767802627e-10);
  const double even = __polynomial(z, -0.5, 0.04166666666666658, -0.0013888888888871262, 2.480158728783847e-05,
                                   -2.7557313908690153e-07, 2.087566630285356e-09, -1.1356837895005535e-11);
  return (double2)(r + r * z * odd, 1 + z * even);
}

// Sine and cosine of r + n pi/2, for a whole n.
REAL PAIR __sincos_of_parts(T r, T n) {
  const PAIR near = __sincos_near_zero(r);
  const BITS sine = __as(BITS, near.x), cosine = __as(BITS, near.y);
  // The top two bits hold n modulo 4. Odd quadrants swap the two results.
  const BITS quadrant = __as(BITS, n + INTEGER_SHIFTER) << (WIDTH - 2), odd = quadrant << 1;
  const BITS swap = (sine ^ cosine) & (BITS)((SIGNED_BITS)odd >> (WIDTH - 1)), sign = quadrant & SIGN_MASK;
  return (PAIR)(__as(T, sine ^ (swap ^ sign)), __as(T, cosine ^ (swap ^ sign) ^ odd));
}

REAL COLD PAIR __sincos_of_huge(T a) {
  if (!(a < INFINITE)) return (PAIR)(UNDEFINED, UNDEFINED);
  const PAIR parts = __quadrant_of_huge(a);
  return __sincos_of_parts(parts.x, parts.y);
}

REAL PAIR __sincos(T x) {
  const T a = __fabs(x), n = __rint(a * CONSTANT(M_2_PI_F, M_2_PI));
  // pi/2 in four pieces, of which the first three multiply n exactly.
  const T r = a - n * CONSTANT(0x1.92p0f, 0x1.921fb54p0) - n * CONSTANT(0x1.fb4p-12f, 0x1.10b462p-30) -
              n * CONSTANT(0x1.444p-24f, -0x1.cb3b39ap-55) - n * CONSTANT(2.563344e-12f, 1.6446256936324258e-26);
  PAIR result = __sincos_of_parts(r, n);
  if (a > CONSTANT(12800, 0x1p22)) result = __sincos_of_huge(a);
  return (PAIR)(__times_sign(result.x, x), result.y);
}

REAL T sin(T x) { return __sincos(x).x; }

REAL T cos(T x) { return __sincos(x).y; }

REAL T sincos(T x, T *cosine) {
  const PAIR result = __sincos(x);
  *cosine = result.y;
  return result.x;
}

REAL T tan(T x) {
  const PAIR result = __sincos(x);
  return result.x / result.y;
}

REAL PAIR __sincospi(T x) {
  const T a = __fabs(x) - 2 * __trunc(0.5f * __fabs(x)), n = __rint(2 * a);
  const PAIR result = __sincos_of_parts((a - 0.5f * n) * PI, n);
  // Adding zero makes a zero positive, as the specification wants whatever the quadrant.
  return (PAIR)(__times_sign(result.x + 0, x), result.y + 0);
}

REAL T sinpi(T x) { return __sincospi(x).x; }

REAL T cospi(T x) { return __sincospi(x).y; }

REAL T tanpi(T x) {
  const PAIR result = __sincospi(x);
  return result.x / result.y;
}
