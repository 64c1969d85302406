// A sparse matrix times a vector. Rows hold from 1 to `most` entries, in columns near the diagonal.
__kernel void spmv(__global const float *values, __global const ushort *columns, __global const uchar *lengths,
                   __global const float *x, __global float *y, const int rows, const int most) {
  const int row = get_global_id(0);
  const int start = row * most, end = start + 1 + lengths[row] % most;
  float sum = 0.0f;
  for (int at = start; at < end; at++) sum += values[at] * x[(row + columns[at] % 4096) % rows];
  y[row] = sum;
}
