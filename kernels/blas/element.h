// The element type, from REAL (float or double) and COMPLEX, and how vectors and matrices are passed.
#pragma once
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

typedef REAL real;

#if COMPLEX
typedef JOIN(REAL, 2) element;

element multiply_add(element a, element b, element c) {
  return (element)(c.x + a.x * b.x - a.y * b.y, c.y + a.x * b.y + a.y * b.x);
}
element multiply(element a, element b) { return (element)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
// A real factor keeps the parts apart, so that an infinity in one does not make the other NaN.
element scale(element factor, element a) { return factor.y == 0 ? factor.x * a : multiply(factor, a); }
element conjugate_if(int wanted, element a) { return (element)(a.x, wanted ? -a.y : a.y); }
element real_if(int wanted, element a) { return (element)(a.x, wanted ? 0 : a.y); }
bool is_zero(element a) { return a.x == 0 && a.y == 0; }

// Smith's method, which never squares the divisor.
element divide(element a, element b) {
  bool wide = fabs(b.x) >= fabs(b.y);
  element top = wide ? a : (element)(a.y, -a.x), bottom = wide ? b : (element)(b.y, -b.x);
  real ratio = bottom.y / bottom.x;
  return (element)(top.x + top.y * ratio, top.y - top.x * ratio) / (bottom.x + bottom.y * ratio);
}
#else
typedef real element;

#define multiply_add(a, b, c) ((a) * (b) + (c))
#define multiply(a, b) ((a) * (b))
#define scale multiply
#define conjugate_if(wanted, a) (a)
#define real_if(wanted, a) (a)
#define is_zero(a) ((a) == 0)
#define divide(a, b) ((a) / (b))
#endif

#define ZERO ((element)(0))
#define UNROLL _Pragma("unroll")
#define WORK_GROUP(x, y) __attribute__((reqd_work_group_size(x, y, 1)))

// UNIT_STEPS promises that every vector of the launch is contiguous.
#define VECTOR(x) global element *x, int x##_offset, int x##_step, int x##_conjugate
#if UNIT_STEPS
#define ENTRY(x, i) x[x##_offset + (i)]
#else
#define ENTRY(x, i) x[x##_offset + (i) * x##_step]
#endif
#define READ_ENTRY(x, i) conjugate_if(x##_conjugate, ENTRY(x, i))

// Dense, banded and packed matrices differ only in these numbers: see `Matrix` in packages/blas/src/views.ts.
#define MATRIX(a) global element *a, int a##_offset, int a##_row, int a##_column, int a##_batch, int a##_conjugate
#define SHAPE(a) int a##_lowest, int a##_highest, int a##_real_diagonal, int a##_row_curve, int a##_column_curve
#define STORED(a, i, j) (((j) - (i) >= a##_lowest) & ((j) - (i) <= a##_highest))

// Unsigned, since the terms of a packed index may overflow where their sum does not.
#if PACKED
#define TRIANGLE(i) ((uint)(i) * ((uint)(i) + 1) / 2)
#define INDEX(a, i, row, j, column) \
  (int)(a##_offset + (uint)(i) * (row) + (uint)(j) * (column) + a##_row_curve * TRIANGLE(i) + a##_column_curve * TRIANGLE(j))
#else
#define INDEX(a, i, row, j, column) (a##_offset + (i) * (row) + (j) * (column))
#endif
#define AT(a, i, j) a[INDEX(a, i, a##_row, j, a##_column)]
