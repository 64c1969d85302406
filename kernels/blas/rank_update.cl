// A += alpha * x * y^T in the stored part of A, whose rows are contiguous. With MIRRORED, the transpose of that
// product is added too, conjugated if A is Hermitian.
#include "element.h"

#define A(i) a[INDEX(a, i, a_row, j, 1)]
#if SHAPED
#define WANTED(i) (i < m && STORED(a, i, j))
#else
#define WANTED(i) i < m
#endif

kernel WORK_GROUP(COLUMNS, ROWS) void rank_update(int m, int n, element alpha, MATRIX(a), SHAPE(a), const VECTOR(x),
                                                  const VECTOR(y)) {
  int j = get_global_id(0), top = (int)get_global_id(1) * EACH;
  if (j >= n || j - top < a_lowest || j - (top + EACH - 1) > a_highest) return;
  element right = scale(alpha, READ_ENTRY(y, j)), updated[EACH];
#if MIRRORED
  element mirrored = scale(alpha, READ_ENTRY(x, j));
#endif
  UNROLL for (int each = 0; each < EACH; each++) {
    int i = top + each;
    updated[each] = ZERO;
    if (WANTED(i)) {
      updated[each] = multiply_add(READ_ENTRY(x, i), right, A(i));
#if MIRRORED
      updated[each] += conjugate_if(a_real_diagonal, multiply(READ_ENTRY(y, i), mirrored));
#endif
    }
  }
  UNROLL for (int each = 0; each < EACH; each++) {
    int i = top + each;
    if (WANTED(i)) A(i) = real_if(a_real_diagonal && i == j, updated[each]);
  }
}
