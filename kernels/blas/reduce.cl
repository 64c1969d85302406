// The reductions of level 1. A pass turns GROUP * EACH values into one, so rounding error grows with the logarithm of
// the length. The FIRST pass reads the vectors, and the pass that has one group writes the result.
#include "element.h"

#define DOT 0
#define WIDE_DOT 1
#define ABSOLUTE_SUM 2
#define NORM 3
#define LARGEST 4

#if COMPLEX
#define MAGNITUDE(a) (fabs((a).x) + fabs((a).y))
#else
#define MAGNITUDE(a) fabs(a)
#endif

#if OPERATION == DOT
typedef element partial;
typedef element outcome;
#define TERM(i) multiply(READ_ENTRY(x, i), ENTRY(y, i))

#elif OPERATION == WIDE_DOT
typedef double partial;
typedef OUTCOME outcome;
#define TERM(i) ((double)ENTRY(x, i) * ENTRY(y, i))
#define CONCLUDE(sum) (outcome)(sum + addend)

#elif OPERATION == ABSOLUTE_SUM
typedef real partial;
typedef real outcome;
#define TERM(i) MAGNITUDE(ENTRY(x, i))

#elif OPERATION == NORM
// Blue's method: the squares of small, middling and large values are summed apart, each at a scale that is safe for it.
typedef JOIN(REAL, 4) partial;
typedef real outcome;
#define BY_PRECISION(single, double_) JOIN(PICK_, REAL)(single, double_)
#define PICK_float(single, double_) single
#define PICK_double(single, double_) double_
#define SMALL BY_PRECISION(0x1p-63f, 0x1p-511)
#define LARGE BY_PRECISION(0x1p46f, 0x1p486)
#define RAISE BY_PRECISION(0x1p86f, 0x1p563)
#define LOWER BY_PRECISION(0x1p-82f, 0x1p-538)

partial square(real value) {
  bool small = fabs(value) < SMALL, large = fabs(value) > LARGE;
  real scaled = value * (small ? RAISE : large ? LOWER : 1);
  scaled *= scaled;
  return (partial)(small ? scaled : 0, small || large ? 0 : scaled, large ? scaled : 0, 0);
}

real root(partial sums) {
  if (sums.z > 0) return sqrt(sums.z + sums.y * LOWER * LOWER) / LOWER;
  real small = sqrt(sums.x) / RAISE, middling = sqrt(sums.y);
  if (sums.x == 0 || isnan(middling)) return middling;
  if (sums.y == 0) return small;
  real most = fmax(small, middling), ratio = fmin(small, middling) / most;
  return most * sqrt(1 + ratio * ratio);
}
#if COMPLEX
#define TERM(i) (square(ENTRY(x, i).x) + square(ENTRY(x, i).y))
#else
#define TERM(i) square(ENTRY(x, i))
#endif
#define CONCLUDE root

#else
typedef struct {
  real magnitude;
  int index;
} partial;
typedef int outcome;

// As in the reference BLAS, NaN wins in the first place and loses in any other.
partial candidate(real magnitude, int index) {
  partial made = {isnan(magnitude) ? (index == 0 ? INFINITY : -1) : magnitude, index};
  return made;
}

partial larger(partial a, partial b) {
  bool second = b.magnitude > a.magnitude || (b.magnitude == a.magnitude && b.index < a.index);
  partial made = {second ? b.magnitude : a.magnitude, second ? b.index : a.index};
  return made;
}
#define TERM(i) candidate(MAGNITUDE(ENTRY(x, i)), i)
#define NOTHING candidate(-2, -1)
#define MERGE larger
#define CONCLUDE(best) best.index
#endif

#ifndef MERGE
#define NOTHING ((partial)(0))
#define MERGE(a, b) ((a) + (b))
#endif
#ifndef CONCLUDE
#define CONCLUDE(sum) sum
#endif

#if FIRST
#define INPUT const VECTOR(x), const VECTOR(y)
#else
#define INPUT const global partial *earlier
#undef TERM
#define TERM(i) earlier[i]
#endif

kernel WORK_GROUP(GROUP, 1) void reduce(int n, INPUT, global partial *partials, global outcome *result,
                                        int result_offset, real addend) {
  local partial shared[GROUP];
  int item = get_local_id(0), group = get_group_id(0), first = group * (GROUP * EACH) + item;
  partial sum = NOTHING;
  if (group < n / (GROUP * EACH)) {
#pragma unroll 16
    for (int each = 0; each < EACH; each++) sum = MERGE(sum, TERM(first + each * GROUP));
  } else {
    for (int i = first; i < n; i += GROUP) sum = MERGE(sum, TERM(i));
  }
  shared[item] = sum;
  for (int reach = GROUP / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < reach) shared[item] = MERGE(shared[item], shared[item + reach]);
  }
  if (item != 0) return;
  sum = shared[0];
  if (get_num_groups(0) == 1) result[result_offset] = CONCLUDE(sum);
  else partials[group] = sum;
}
