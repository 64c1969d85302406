// c0 + c1 x + c2 x^2 + ... by Horner's rule. A longer polynomial passes its upper terms as the last coefficient.
#include "precision.h"

REAL T __polynomial(T x, T c0, T c1, T c2) { return c0 + x * (c1 + x * c2); }

REAL T __polynomial(T x, T c0, T c1, T c2, T c3) { return c0 + x * (c1 + x * (c2 + x * c3)); }

REAL T __polynomial(T x, T c0, T c1, T c2, T c3, T c4) { return c0 + x * (c1 + x * (c2 + x * (c3 + x * c4))); }

REAL T __polynomial(T x, T c0, T c1, T c2, T c3, T c4, T c5) {
  return c0 + x * __polynomial(x, c1, c2, c3, c4, c5);
}

REAL T __polynomial(T x, T c0, T c1, T c2, T c3, T c4, T c5, T c6) {
  return c0 + x * (c1 + x * __polynomial(x, c2, c3, c4, c5, c6));
}
