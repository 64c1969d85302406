// How every matrix product ends: C = alpha * sum + beta * C, in the stored part of C.
#pragma once
#include "element.h"

#define RESULT int m, int n, element alpha, element beta, MATRIX(c), SHAPE(c)

// C is not read when beta is zero, so it may hold NaN.
element combine(element product, element beta, const global element *old) {
  if (!is_zero(beta)) product += scale(beta, *old);
  return product;
}

#define STORE_SCALED(batch, i, j, column_step, product)                                    \
  if ((i) < m && (j) < n && STORED(c, i, j)) {                                             \
    global element *target = c + (INDEX(c, i, c_row, j, column_step) + (batch) * c_batch); \
    *target = real_if(c_real_diagonal && (i) == (j), combine(product, beta, target));      \
  }

// For a C whose rows are contiguous.
#define STORE_RESULT(batch, i, j, sum) STORE_SCALED(batch, i, j, 1, scale(alpha, sum))

// Whether a tile of C has nothing stored in it.
#define OUTSIDE(top, left, rows, columns) \
  ((left) + (columns) - 1 - (top) < c_lowest || (left) - ((top) + (rows) - 1) > c_highest)
