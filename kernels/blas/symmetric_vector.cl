// y = alpha * A * x + beta * y for a symmetric or Hermitian A, reading its triangle once. Rows of A are contiguous.
// A group takes ROWS rows by SPAN columns. Each element adds to the sum of its row and, mirrored, to that of its column.
#include "result.h"

kernel WORK_GROUP(GROUP, 1) void symmetric_vector(int n, const MATRIX(a), SHAPE(a), const VECTOR(x),
                                                  global element *row_sums, global element *column_sums) {
  local element shared[ROWS][GROUP + 1], factors[ROWS];
  int item = get_local_id(0), part = get_group_id(0), band = get_group_id(1), top = band * ROWS;
  int start = max(0, top + a_lowest) / GROUP * GROUP + part * SPAN, end = min(min(n, top + ROWS + a_highest), start + SPAN);
  if (start >= end) {
    if (item < ROWS && top + item < n) row_sums[part * n + top + item] = ZERO;
    return;
  }
  if (item < ROWS) factors[item] = top + item < n ? ENTRY(x, top + item) : ZERO;
  barrier(CLK_LOCAL_MEM_FENCE);

  element sums[ROWS];
  UNROLL for (int row = 0; row < ROWS; row++) sums[row] = ZERO;
  for (int j = start + item; j < end; j += GROUP) {
    element factor = ENTRY(x, j), mirrored = ZERO;
    if (top + ROWS <= n && j - (top + ROWS - 1) > a_lowest && j - top < a_highest) {
      UNROLL for (int row = 0; row < ROWS; row++) {
        element value = conjugate_if(a_conjugate, a[INDEX(a, top + row, a_row, j, 1)]);
        sums[row] = multiply_add(value, factor, sums[row]);
        mirrored = multiply_add(conjugate_if(a_real_diagonal, value), factors[row], mirrored);
      }
    } else {
      UNROLL for (int row = 0; row < ROWS; row++) {
        int i = top + row;
        bool stored = (i < n) & STORED(a, i, j);
        // The diagonal is always there to be read, and selecting afterwards keeps branches out of the loads.
        element value = conjugate_if(a_conjugate, a[INDEX(a, stored ? i : j, a_row, j, 1)]);
        element along = multiply_add(real_if(a_real_diagonal && i == j, value), factor, sums[row]);
        element down = multiply_add(conjugate_if(a_real_diagonal, value), factors[row], mirrored);
        sums[row] = stored ? along : sums[row];
        mirrored = stored & (i != j) ? down : mirrored;
      }
    }
    column_sums[band * n + j] = mirrored;
  }

  UNROLL for (int row = 0; row < ROWS; row++) shared[row][item] = sums[row];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < ROWS && top + item < n) {
    element sum = ZERO;
    for (int other = 0; other < GROUP; other++) sum += shared[item][other];
    row_sums[part * n + top + item] = sum;
  }
}

// Adds up what the groups above have left for each element of y.
kernel WORK_GROUP(32, 8) void gather_sums(int n, element alpha, element beta, SHAPE(a), VECTOR(y), int parts,
                                          const global element *row_sums, const global element *column_sums) {
  local element shared[8][32];
  int j = get_global_id(0), column = get_local_id(0), lane = get_local_id(1);
  element sum = ZERO;
  if (j < n) {
    int last = min(n - 1, j - a_lowest) / ROWS;
#pragma unroll 8
    for (int band = max(0, j - a_highest) / ROWS + lane; band <= last; band += 8) sum += column_sums[band * n + j];
    for (int part = lane; part < parts; part += 8) sum += row_sums[part * n + j];
  }
  shared[lane][column] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane > 0 || j >= n) return;
  for (int other = 1; other < 8; other++) sum += shared[other][column];
  ENTRY(y, j) = combine(scale(alpha, sum), beta, &ENTRY(y, j));
}
