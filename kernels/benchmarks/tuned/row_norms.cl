// The length of each row of a matrix of doubles, one row for each work-item.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__kernel void row_norms(__global const double *matrix, __global double *norms, const int columns) {
  const int row = get_global_id(0);
  double sum = 0.0;
  for (int c = 0; c < columns; c++) sum += matrix[row * columns + c] * matrix[row * columns + c];
  norms[row] = sqrt(sum);
}
