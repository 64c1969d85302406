// The product for CPUs. Both factors are first packed into panels that are read in order. An item then keeps
// ITEM_M x WIDTH of C in registers, and LANES items lie side by side. A compiler that vectorises across items wants
// WIDTH 1, and one that does not wants LANES 1.
#include "result.h"

#define PANEL_N (LANES * WIDTH)

#if WIDTH == 1
typedef element strip;
#define LOAD_STRIP(from) *(from)
#define STORE_STRIP(value, to) *(to) = value
#else
// A strip may be wider than the processor's registers, which Clang would remark on at each build.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpsabi"
#endif
typedef JOIN(REAL, WIDTH) strip;
#define LOAD_STRIP(from) JOIN(vload, WIDTH)(0, from)
#define STORE_STRIP(value, to) JOIN(vstore, WIDTH)(value, 0, to)
#endif

// Rows past the last repeat it, and their results are dropped.
#define PACK(name, height)                                                                       \
  kernel WORK_GROUP(16, 4) void name(int rows, int k, const MATRIX(a), global element *panels) { \
    int p = get_global_id(0), panel = get_global_id(1), batch = get_global_id(2);                \
    int count = (rows + height - 1) / height;                                                    \
    if (p >= k || panel >= count) return;                                                        \
    a_offset += batch * a_batch;                                                                 \
    UNROLL for (int i = 0; i < height; i++) {                                                    \
      element value = AT(a, min(panel * height + i, rows - 1), p);                               \
      panels[((batch * count + panel) * k + p) * height + i] = conjugate_if(a_conjugate, value); \
    }                                                                                            \
  }

PACK(pack_left, ITEM_M)
PACK(pack_right, PANEL_N)

kernel WORK_GROUP(LANES, PANELS) void gemm_panels(RESULT, int k, const global element *a, const global element *b) {
  int lane = get_local_id(0), across = get_group_id(0), down = get_global_id(1), batch = get_global_id(2);
  int top = down * ITEM_M, left = across * PANEL_N;
  if (top >= m || OUTSIDE(top, left, ITEM_M, PANEL_N)) return;
  int a_start = (batch * ((m + ITEM_M - 1) / ITEM_M) + down) * k * ITEM_M;
  int b_start = (batch * (int)get_num_groups(0) + across) * k * PANEL_N + lane * WIDTH;

  strip sums[ITEM_M];
  UNROLL for (int i = 0; i < ITEM_M; i++) sums[i] = (strip)(0);
  for (int p = 0; p < k; p++) {
    strip right = LOAD_STRIP(b + (b_start + p * PANEL_N));
    UNROLL for (int i = 0; i < ITEM_M; i++) sums[i] = multiply_add(a[a_start + p * ITEM_M + i], right, sums[i]);
  }

  UNROLL for (int i = 0; i < ITEM_M; i++) {
    element row[WIDTH];
    STORE_STRIP(sums[i], row);
    for (int j = 0; j < WIDTH; j++) STORE_RESULT(batch, top + i, left + lane * WIDTH + j, row[j])
  }
}
