// y = alpha * A * x + beta * y, for any storage of A. A group takes ROWS rows, and LANES items share each row.
// Neighbouring items read neighbouring elements, ALONG_ROWS or down columns. Dimension 1 of the range splits the
// columns into parts, and then `y` holds one vector for each part.
#include "result.h"

#if ALONG_ROWS
#define LANE_STEP 1
#define A(i, j) a[INDEX(a, i, a_row, j, 1)]
#define ITEMS WORK_GROUP(LANES, ROWS)
#else
#define LANE_STEP ROWS
#define A(i, j) a[INDEX(a, i, 1, j, a_column)]
#define ITEMS WORK_GROUP(ROWS, LANES)
#endif

#define READ_A(j) conjugate_if(a_conjugate, A(i, j))

kernel ITEMS void matrix_vector(int m, int n, element alpha, element beta, const MATRIX(a), SHAPE(a), const VECTOR(x),
                                VECTOR(y)) {
  int row = get_local_id(ALONG_ROWS), lane = get_local_id(!ALONG_ROWS);
  int top = (int)get_group_id(0) * ROWS, part = get_group_id(1), i = top + row;

  int left = max(0, top + a_lowest), right = min(n, top + ROWS + a_highest);
  int span = (max(0, right - left) + (int)get_num_groups(1) * LANES - 1) / ((int)get_num_groups(1) * LANES) * LANES;
  int start = left + part * span, end = min(right, start + span);

  element sum = ZERO;
  if (i < m) {
    for (; start < end; start += LANES * EACH) {
      element run = ZERO;
      int last = start + LANES * EACH - 1;
      if (last < end && start - (top + ROWS - 1) > a_lowest && last - top < a_highest) {
        UNROLL for (int each = 0; each < EACH; each++) {
          int j = start + each * LANES + lane;
          run = multiply_add(READ_A(j), READ_ENTRY(x, j), run);
        }
      } else {
        UNROLL for (int each = 0; each < EACH; each++) {
          int j = start + each * LANES + lane;
          bool stored = j < end && STORED(a, i, j);
          element value = stored ? READ_A(j) : ZERO;
          run = multiply_add(real_if(a_real_diagonal && i == j, value), stored ? READ_ENTRY(x, j) : ZERO, run);
        }
      }
      sum += run;
    }
  }

#if LANES > 1
  local element shared[ROWS * LANES];
  int item = get_local_id(1) * get_local_size(0) + get_local_id(0);
  shared[item] = sum;
  for (int reach = LANES / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < reach) shared[item] = sum += shared[item + reach * LANE_STEP];
  }
#endif
  if (lane == 0 && i < m) {
    global element *target = &ENTRY(y, part * m + i);
    *target = combine(scale(alpha, sum), beta, target);
  }
}
