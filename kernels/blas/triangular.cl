// B = A * B or, with SOLVE, B = inverse(A) * B, for a triangular A of at most BLOCK rows. An item holds one element of
// B. An upper triangle is read backwards, which makes it a lower one.
#include "element.h"

#define PLACE(i) (upper ? m - 1 - (i) : (i))

kernel WORK_GROUP(COLUMNS, BLOCK) void triangular(int m, int n, int upper, int unit, const MATRIX(a), SHAPE(a),
                                                  MATRIX(b)) {
  local element triangle[BLOCK][BLOCK + 1], known[BLOCK][COLUMNS];
  int column = get_local_id(0), i = get_local_id(1), j = get_global_id(0);
  // Entries left of `reach` places from the diagonal are outside the band, and those from `nearest` on are stored.
  int reach = upper ? a_highest : -a_lowest, nearest = unit;
#pragma unroll 16
  for (int each = 0; each < BLOCK / COLUMNS; each++) {
    int p = each * COLUMNS + column;
    if (i < m && i - p >= nearest && i - p <= reach) triangle[i][p] = conjugate_if(a_conjugate, AT(a, PLACE(i), PLACE(p)));
  }
  bool inside = i < m && j < n;
  int at = inside ? b_offset + PLACE(i) * b_row + j * b_column : b_offset;
  element value = inside ? b[at] : ZERO;

#if SOLVE
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int p = 0; p < m; p++) {
    if (i == p) known[p][column] = value = unit ? value : divide(value, triangle[p][p]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i > p && i < m && i - p <= reach) value = multiply_add(-triangle[i][p], known[p][column], value);
  }
#else
  known[i][column] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (inside) {
    if (!unit) value = multiply(triangle[i][i], value);
    for (int p = max(0, i - reach); p < i; p++) value = multiply_add(triangle[i][p], known[p][column], value);
  }
#endif
  if (inside) b[at] = value;
}
