// Writes out in full a symmetric or Hermitian matrix of which one triangle is stored.
#include "element.h"

kernel WORK_GROUP(COLUMNS, ROWS) void mirror(int n, const MATRIX(a), SHAPE(a), global element *full) {
  int j = get_global_id(0), i = get_global_id(1);
  if (i >= n || j >= n) return;
  bool stored = STORED(a, i, j);
  element value = AT(a, stored ? i : j, stored ? j : i);
  full[i * n + j] = real_if(a_real_diagonal && i == j, conjugate_if(a_real_diagonal && !stored, value));
}
