// The common functions, and the integer functions that share their names.
#include "generic.h"

#define EACH_REAL __generic(T, REALS) __componentwise

__generic(T, NUMBERS) __componentwise T min(T a, T b) { return __min(a, b); }

__generic(T, NUMBERS) __componentwise T max(T a, T b) { return __max(a, b); }

__generic(T, INTEGERS) __componentwise T clamp(T x, T low, T high) { return __min(__max(x, low), high); }

// It is defined by fmin and fmax, so a NaN gives the lower bound.
EACH_REAL T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }

EACH_REAL T degrees(T x) { return x * (T)57.295779513082320877; }

EACH_REAL T radians(T x) { return x * (T)0.017453292519943295769; }

EACH_REAL T mix(T a, T b, T weight) { return a + (b - a) * weight; }

EACH_REAL T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }

EACH_REAL T smoothstep(T low, T high, T x) {
  const T t = __min(__max((T)0, (x - low) / (high - low)), (T)1);
  return t * t * (3 - 2 * t);
}

EACH_REAL T sign(T x) { return x > 0 ? (T)1 : x < 0 ? (T)-1 : x == 0 ? x : (T)0; }
