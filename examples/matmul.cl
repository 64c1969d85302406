// C = A B for square matrices, by tiles. It has a fault and is slow on purpose: docs/walkthrough.md mends both.
#ifndef TILE
#define TILE 2
#endif

kernel void matmul(global const float *a, global const float *b, global float *c, int n) {
  local float ta[TILE][TILE], tb[TILE][TILE];
  const int row = get_global_id(0), y = get_local_id(0);
  const int col = get_global_id(1), x = get_local_id(1);
  float sum = 0;
  for (int t = 0; t < n; t += TILE) {
    ta[y][x] = a[row * n + t + x];
    tb[y][x] = b[(t + y) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += ta[y][k] * tb[k][x];
  }
  c[row * n + col] = sum;
}
