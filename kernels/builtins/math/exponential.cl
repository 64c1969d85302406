// Each exponential is a whole power of two times a polynomial of what is left. Clamping the argument just past
// underflow and overflow covers every special case without a branch. All fits here minimise the relative error.
#include "precision.h"

// e^r on [-ln(2)/2, ln(2)/2].
float __exp_near_zero(float r) {
  return __polynomial(r, 1.0f, 0.9999997f, 0.49999142f, 0.16667648f, 0.04189895f, 0.008289956f);
}

double __exp_near_zero(double r) { return 1 + __expm1_near_zero(r); }

// e^r - 1 on the same interval.
float __expm1_near_zero(float r) {
  return r + r * r * __polynomial(r, 0.49999997f, 0.16666543f, 0.041667502f, 0.008366571f, 0.0013864702f);
}

double __expm1_near_zero(double r) {
  const double upper = __polynomial(r, 0.00019841269738935563, 2.4801504150674067e-05, 2.755738871230242e-06,
                                    2.762646695338113e-07, 2.5060056567891005e-08);
  return r + r * r * __polynomial(r, 0.5000000000000006, 0.16666666666666602, 0.04166666666657328,
                                  0.008333333333380896, 0.0013888888932566152, upper);
}

// 2^r on [-1/2, 1/2].
float __exp2_near_zero(float r) {
  return __polynomial(r, 1.0f, 0.693147f, 0.24022242f, 0.055507008f, 0.009671497f, 0.0013274065f);
}

double __exp2_near_zero(double r) { return __exp_near_zero(r * M_LN2); }

// x as r + n ln(2), with n whole and r as small as it can be.
REAL PAIR __exp_parts(T x) {
  const T n = __rint(x * LOG2E);
  return (PAIR)(x - n * LN2_HEAD - n * LN2_TAIL, n);
}

REAL T exp(T x) {
  const PAIR parts = __exp_parts(__within(x, CONSTANT(-110, -760), CONSTANT(90, 711)));
  return __scale(__exp_near_zero(parts.x), parts.y);
}

REAL T exp2(T x) {
  const T bounded = __within(x, CONSTANT(-160, -1100), CONSTANT(129, 1025)), n = __rint(bounded);
  return __scale(__exp2_near_zero(bounded - n), n);
}

REAL T exp10(T x) {
  const T bounded = __within(x, CONSTANT(-48, -330), CONSTANT(39, 309)), n = __rint(bounded * 3.321928f);
  const T r = bounded - n * LOG10_2_HEAD - n * LOG10_2_TAIL;
  return __scale(1 + __expm1_near_zero(r * CONSTANT(M_LN10_F, M_LN10)), n);
}

REAL T expm1(T x) {
  const PAIR parts = __exp_parts(__within(x, (T)-40, CONSTANT(90, 711)));
  // 2^n e^r - 1 is 2^n ((e^r - 1) + (1 - 2^-n)), where the second term is exact whenever it matters.
  const T scaled = __expm1_near_zero(parts.x) + (1 - __power_of_two(-__min(parts.y, (T)60)));
  return parts.y == 0 ? copysign(scaled, x) : __scale(scaled, parts.y);
}
