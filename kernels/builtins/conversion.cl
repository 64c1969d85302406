// What convert_type needs beyond a cast. The first argument only gives the result's type.
#include "generic.h"

// A bound is applied only if it is tighter than the source's own, and then the source's type can hold it.
__generic(R, INTEGERS) __generic(T, INTEGERS) __componentwise R __convert_saturated(R example, T x) {
  if ((long)LEAST(R) > (long)LEAST(T)) x = __max(x, (T)LEAST(R));
  if ((ulong)GREATEST(R) < (ulong)GREATEST(T)) x = __min(x, (T)GREATEST(R));
  return x;
}

__generic(R, INTEGERS) __generic(T, REALS) __componentwise R __convert_saturated(R example, T x) {
  // Adding 2^23 leaves a whole number in the low bits, more cheaply than a cast. The maximum turns NaN into 0.
  if (sizeof(R) < 4 && !IS_SIGNED(R) && sizeof(T) == 4)
    return as_int(__trunc(__min(__max(0.0f, (float)x), (float)GREATEST(R))) + 0x1p23f);
  return sizeof(R) < 4 ? __convert_saturated(example, (int)x) : (R)x;
}

// Rounds up for a direction of 1, down for -1, and towards zero for 0.
__generic(R, REALS) __generic(T, NUMBERS) __componentwise R __convert_directed(R example, T x, int direction) {
  const R nearest = x;
  const T back = nearest;
  // An integer that rounds up past its type's range comes back as the greatest value, which may be itself.
  const bool past_range = (T)0.5f == 0 && nearest == (R)2 * (R)(1UL << (BITS(T) - 1 - IS_SIGNED(T)));
  const bool above = back > x || past_range, below = back < x;
  const bool negative = signbit(nearest);
  const bool up = below && (direction > 0 || (direction == 0 && negative));
  const bool down = above && (direction < 0 || (direction == 0 && !negative));
  const int step = (int)up - (int)down;
  return __as(R, __as(__signed_of(R), nearest) + (negative ? -step : step));
}
