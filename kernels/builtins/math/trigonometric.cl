// An angle is taken as r + n pi/2, with r in [-pi/4, pi/4]. Sine and cosine are found together, ahead of the one rare
// branch, so that sin(x) and cos(x) share all their work. All fits here minimise the relative error.
#include "precision.h"

#define HUGE_ANGLE CONSTANT(12800, 0x1p22)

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

// (tan(r) - r) / r^3 in z = r^2, for r in [-pi/4, pi/4].
float __tan_series(float z) {
  return __polynomial(z, 0.3333315f, 0.13338995f, 0.053394657f, 0.0244908f, 0.0030206917f, 0.00944518f);
}

double __tan_series(double z) {
  return __polynomial(z, 0.3333333333333313, -0.02053876017603394, 0.00020095659420955774) /
         __polynomial(z, 1.0, -0.4616162805282833, 0.023344620090959313, -0.00020843966243765837);
}

REAL T __tan_of_parts(T r, T n) {
  const T z = r * r, near = r + r * z * __tan_series(z);
  return __as(BITS, n + INTEGER_SHIFTER) & 1 ? -1 / near : near;
}

// r and n for an angle from 0 to HUGE_ANGLE. Of the four pieces of pi/2, the first three multiply n exactly.
REAL PAIR __quadrant(T a) {
  const T n = __rint(a * CONSTANT(M_2_PI_F, M_2_PI));
  const T r = a - n * CONSTANT(0x1.92p0f, 0x1.921fb54p0) - n * CONSTANT(0x1.fb4p-12f, 0x1.10b462p-30) -
              n * CONSTANT(0x1.444p-24f, -0x1.cb3b39ap-55) - n * CONSTANT(2.563344e-12f, 1.6446256936324258e-26);
  return (PAIR)(r, n);
}

REAL COLD PAIR __sincos_of_huge(T a) {
  const PAIR parts = __quadrant_of_huge(a);
  return __sincos_of_parts(parts.x, parts.y);
}

REAL PAIR __sincos(T x) {
  const PAIR parts = __quadrant(__fabs(x));
  PAIR result = __sincos_of_parts(parts.x, parts.y);
  if (__fabs(x) > HUGE_ANGLE) result = __sincos_of_huge(__fabs(x));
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
  PAIR parts = __quadrant(__fabs(x));
  if (__fabs(x) > HUGE_ANGLE) parts = __quadrant_of_huge(__fabs(x));
  return __times_sign(__tan_of_parts(parts.x, parts.y), x);
}

// r and n for the angle pi |x|, with n from 0 to 4.
REAL PAIR __quadrant_of_half_turns(T x) {
  const T a = __fabs(x) - 2 * __trunc(0.5f * __fabs(x)), n = __rint(2 * a);
  return (PAIR)((a - 0.5f * n) * PI, n);
}

// Adding zero makes a zero positive, as the specification wants whatever the quadrant.
REAL T sinpi(T x) {
  const PAIR parts = __quadrant_of_half_turns(x);
  return __times_sign(__sincos_of_parts(parts.x, parts.y).x + 0, x);
}

REAL T cospi(T x) {
  const PAIR parts = __quadrant_of_half_turns(x);
  return __sincos_of_parts(parts.x, parts.y).y + 0;
}

// The specification wants +infinity at 1/2 and -0 at 1, which are the limits from below.
REAL T tanpi(T x) {
  const PAIR parts = __quadrant_of_half_turns(x);
  const bool from_below = parts.x == 0 && (parts.y == 1 || parts.y == 2);
  return __times_sign(__tan_of_parts(from_below ? -parts.x : parts.x, parts.y), x);
}
