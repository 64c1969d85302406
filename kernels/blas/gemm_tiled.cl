// The product for GPUs. A group computes TILE_M x TILE_N of C, and an item ITEM_M x ITEM_N of that in registers.
// Slices of DEPTH columns pass through local memory, and the next is fetched while this one is multiplied.
// Dimension 2 of the range is the batch, times the `parts` that k is split into, each `span` long.
#include "result.h"

#define ITEMS_M (TILE_M / ITEM_M)
#define ITEMS_N (TILE_N / ITEM_N)
#define ITEMS (ITEMS_M * ITEMS_N)
// An item's rows and columns come in runs, each one load from local memory with no bank conflict.
#define PLACE(item, items, index) ((index) / RUN * ((items) * RUN) + (item) * RUN + (index) % RUN)

// An item fetches GULP neighbouring elements at once, and neighbouring items read neighbouring addresses.
#if ALIGNED
#define GULP 4
#define READ_GULP(into, from)                                                       \
  {                                                                                 \
    float4 gulp = *(const global float4 *)(from);                                   \
    (into)[0] = gulp.x, (into)[1] = gulp.y, (into)[2] = gulp.z, (into)[3] = gulp.w; \
  }
#else
#define GULP 1
#define READ_GULP(into, from) (into)[0] = *(from);
#endif
#define LOADS(tile) (tile * DEPTH / ITEMS)
// Where in a slice an item's first element is, and how far from that its others are.
#define FIRST_ROW(along_k, tile) (int)(along_k ? item * GULP / DEPTH : item * GULP % tile)
#define FIRST_COLUMN(along_k, tile) (int)(along_k ? item * GULP % DEPTH : item * GULP / tile)
#define ROW(along_k, load) (along_k ? (load) / GULP * (ITEMS * GULP / DEPTH) : (load) % GULP)
#define COLUMN(along_k, tile, load) (along_k ? (load) % GULP : (load) / GULP * (ITEMS * GULP / tile))
#define DISTANCE(a, along_k, row, column) (along_k ? (row) * a##_row + (column) : (row) + (column) * a##_column)

#define FETCH_WHOLE(a, along_k, tile)                                                                          \
  UNROLL for (int load = 0; load < LOADS(tile); load += GULP) {                                                \
    READ_GULP(a##_fetched + load,                                                                              \
              a + (a##_offset + DISTANCE(a, along_k, ROW(along_k, load), next + COLUMN(along_k, tile, load)))) \
  }

#define FETCH_EDGE(a, along_k, tile, rows)                                                             \
  UNROLL for (int load = 0; load < LOADS(tile); load++) {                                              \
    int row = ROW(along_k, load), column = next + COLUMN(along_k, tile, load);                         \
    bool inside = row < rows - FIRST_ROW(along_k, tile) && column < end - FIRST_COLUMN(along_k, tile); \
    a##_fetched[load] = inside ? a[a##_offset + DISTANCE(a, along_k, row, column)] : ZERO;             \
  }

#define SHARE(a, along_k, tile)                                                                              \
  local element *a##_place =                                                                                 \
      a##_slice + ((stage * DEPTH + FIRST_COLUMN(along_k, tile)) * (tile + RUN) + FIRST_ROW(along_k, tile)); \
  UNROLL for (int load = 0; load < LOADS(tile); load++) {                                                    \
    a##_place[COLUMN(along_k, tile, load) * (tile + RUN) + ROW(along_k, load)] =                             \
        conjugate_if(a##_conjugate, a##_fetched[load]);                                                      \
  }

#define FETCH_BOTH(from)                         \
  {                                              \
    int next = from;                             \
    if (interior && next + DEPTH <= end) {       \
      FETCH_WHOLE(a, A_ALONG_K, TILE_M)          \
      FETCH_WHOLE(b, B_ALONG_K, TILE_N)          \
    } else {                                     \
      FETCH_EDGE(a, A_ALONG_K, TILE_M, m - top)  \
      FETCH_EDGE(b, B_ALONG_K, TILE_N, n - left) \
    }                                            \
  }

kernel WORK_GROUP(ITEMS, 1) void gemm_tiled(RESULT, int k, const MATRIX(a), const MATRIX(b), int parts, int span
#if STAND_IN
                                            , const global int *declined
#endif
) {
  local element a_slice[STAGES * DEPTH * (TILE_M + RUN)] __attribute__((aligned(16)));
  local element b_slice[STAGES * DEPTH * (TILE_N + RUN)] __attribute__((aligned(16)));
#if STAND_IN
  if (!*declined) return;
#endif
  int left = (int)get_group_id(0) * TILE_N, top = (int)get_group_id(1) * TILE_M, layer = get_group_id(2);
  if (OUTSIDE(top, left, TILE_M, TILE_N)) return;
  uint item = get_local_id(0);
  // 32 neighbouring items cover 4 x 8 places, so that they share more of what they load than a row of them would.
  int across = item % 8 + item / 32 % (ITEMS_N / 8) * 8, down = item / 8 % 4 + item / (4 * ITEMS_N) * 4;
  int start = layer % parts * span, end = min(k, start + span);
  bool interior = top + TILE_M <= m && left + TILE_N <= n;
  a_offset += layer / parts * a_batch +
              DISTANCE(a, A_ALONG_K, top + FIRST_ROW(A_ALONG_K, TILE_M), FIRST_COLUMN(A_ALONG_K, TILE_M));
  b_offset += layer / parts * b_batch +
              DISTANCE(b, B_ALONG_K, left + FIRST_ROW(B_ALONG_K, TILE_N), FIRST_COLUMN(B_ALONG_K, TILE_N));

  element sums[ITEM_M][ITEM_N], a_fetched[LOADS(TILE_M)], b_fetched[LOADS(TILE_N)];
  UNROLL for (int i = 0; i < ITEM_M; i++) {
    UNROLL for (int j = 0; j < ITEM_N; j++) sums[i][j] = ZERO;
  }

  FETCH_BOTH(start)
  for (int stage = 0; start < end; start += DEPTH, stage = STAGES - 1 - stage) {
    SHARE(a, A_ALONG_K, TILE_M)
    SHARE(b, B_ALONG_K, TILE_N)
    barrier(CLK_LOCAL_MEM_FENCE);
    FETCH_BOTH(start + DEPTH)
    const local element *a_runs = a_slice + (stage * DEPTH * (TILE_M + RUN) + down * RUN);
    const local element *b_runs = b_slice + (stage * DEPTH * (TILE_N + RUN) + across * RUN);
    UNROLL for (int p = 0; p < DEPTH; p++) {
      element lefts[ITEM_M], rights[ITEM_N];
      UNROLL for (int i = 0; i < ITEM_M; i++) lefts[i] = a_runs[p * (TILE_M + RUN) + PLACE(0, ITEMS_M, i)];
      UNROLL for (int j = 0; j < ITEM_N; j++) rights[j] = b_runs[p * (TILE_N + RUN) + PLACE(0, ITEMS_N, j)];
      UNROLL for (int i = 0; i < ITEM_M; i++) {
        UNROLL for (int j = 0; j < ITEM_N; j++) sums[i][j] = multiply_add(lefts[i], rights[j], sums[i][j]);
      }
    }
    if (STAGES == 1) barrier(CLK_LOCAL_MEM_FENCE);
  }

  UNROLL for (int i = 0; i < ITEM_M; i++) {
    UNROLL for (int j = 0; j < ITEM_N; j++) {
      int row = top + PLACE(down, ITEMS_M, i), column = left + PLACE(across, ITEMS_N, j);
      STORE_RESULT(layer, row, column, sums[i][j])
    }
  }
}
