// One item for each element of C, for matrices so small that tiles would be mostly padding.
// Here and in the other products, `b` is the transpose of B, so that both factors have k columns.
#include "result.h"

kernel WORK_GROUP(COLUMNS, ROWS) void gemm_direct(RESULT, int k, const MATRIX(a), const MATRIX(b)) {
  int j = get_global_id(0), i = get_global_id(1), batch = get_global_id(2);
  if (i >= m || j >= n) return;
  a_offset += batch * a_batch;
  b_offset += batch * b_batch;
  element sum = ZERO;
  for (int p = 0; p < k; p++) {
    element right = b[INDEX(b, j, B_ALONG_K ? b_row : 1, p, b_column)];
    sum = multiply_add(conjugate_if(a_conjugate, AT(a, i, p)), conjugate_if(b_conjugate, right), sum);
  }
  STORE_RESULT(batch, i, j, sum)
}
