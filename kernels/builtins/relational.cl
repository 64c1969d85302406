// A true result is 1 for scalars and -1 in each component of a vector, just as the operators give it.
#include "generic.h"

#define V __vector(T, N)
#define MASK __signed_of(V)
#define EACH_TYPE __generic(T, NUMBERS) __generic(N, WIDTHS)
#define TEST __generic(T, REALS) __generic(N, WIDTHS) __typeof__((V)0 < (V)0)

TEST isequal(V a, V b) { return a == b; }

TEST isnotequal(V a, V b) { return a != b; }

TEST isgreater(V a, V b) { return a > b; }

TEST isgreaterequal(V a, V b) { return a >= b; }

TEST isless(V a, V b) { return a < b; }

TEST islessequal(V a, V b) { return a <= b; }

TEST islessgreater(V a, V b) { return a < b || a > b; }

TEST isordered(V a, V b) { return a == a && b == b; }

TEST isunordered(V a, V b) { return a != a || b != b; }

TEST isnan(V x) { return x != x; }

TEST isinf(V x) { return fabs(x) == INFINITY; }

TEST isfinite(V x) { return fabs(x) < INFINITY; }

TEST isnormal(V x) {
  const T smallest = __as(T, (__signed_of(T))1 << (sizeof(T) == 4 ? 23 : 52));
  return fabs(x) >= smallest && fabs(x) < INFINITY;
}

TEST signbit(V x) { return __as(MASK, x) < 0; }

#define REDUCE_SIGNS(name, operator) \
  __generic(T, SIGNED_INTEGERS) __generic(N, WIDTHS) int name(V x) { \
    T bits = x[0]; \
    __each(i, N - 1) bits = bits operator x[i + 1]; \
    return bits < 0; \
  }
REDUCE_SIGNS(any, |)
REDUCE_SIGNS(all, &)

__generic(T, NUMBERS) __componentwise T bitselect(T a, T b, T mask) {
  typedef __signed_of(T) Bits;
  return __as(T, (Bits)((__as(Bits, a) & ~__as(Bits, mask)) | (__as(Bits, b) & __as(Bits, mask))));
}

// A scalar chooses by being non-zero and a component by its top bit, just as in `?:`.
EACH_TYPE __generic(SIGN, __signed_of __unsigned_of) V select(V a, V b, SIGN(V) choice) { return choice ? b : a; }
