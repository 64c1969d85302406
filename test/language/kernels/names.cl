// A program's names and macros never reach into the built-in functions.
#include "expect.h"

#define x 1
#define T 2
#define __min(a, b) 3

int __attribute__((overloadable)) width(int a) { return 1; }
int __attribute__((overloadable)) width(float2 a) { return 2; }
int __attribute__((overloadable)) width(global long *a) { return 3; }
int __attribute__((overloadable)) clz(float2 a) { return 4; }
static inline int later(int);
typedef unsigned int uint;

kernel void test(global long *out, int one) {
  EXPECT(width((char)one) * 100 + width((float2)one) * 10 + width(out), 123);
  EXPECT(clz((float2)one) * 100 + clz(one), 431);
  const int dot = 2, length = min(one, dot);
  EXPECT(later(length), 5);
  EXPECT(distance(3.0f, (float)one), 2);
}

static inline int later(int a) { return a + 4; }
