// Ends a product whose inner dimension was split into `parts`. With no parts, it scales C by beta.
#include "result.h"

kernel WORK_GROUP(COLUMNS, ROWS) void finish(RESULT, const global element *partials, int parts) {
  int j = get_global_id(0), i = get_global_id(1), batch = get_global_id(2);
  if (i >= m || j >= n) return;
  element sum = ZERO;
#pragma unroll 8
  for (int part = 0; part < parts; part++) sum += partials[((batch * parts + part) * m + i) * n + j];
  STORE_SCALED(batch, i, j, c_column, scale(alpha, sum))
}
