#include "generic.h"

#define EACH_SHAPE __generic(T, NUMBERS) __generic(M, 2 4 8 16) __generic(N, 2 4 8 16)
#define SOURCE __vector(T, M)
#define RESULT __vector(T, N)
#define INDICES __unsigned_of(RESULT)

EACH_SHAPE RESULT shuffle(SOURCE x, INDICES indices) {
  RESULT result;
  __each(i, N) result[i] = x[indices[i] & (M - 1)];
  return result;
}

EACH_SHAPE RESULT shuffle2(SOURCE x, SOURCE y, INDICES indices) {
  return (indices & M) != 0 ? shuffle(y, indices) : shuffle(x, indices);
}
