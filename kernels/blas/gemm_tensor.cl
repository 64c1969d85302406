// The float product on NVIDIA's tensor cores. A float is exactly the sum of three bfloat16 pieces.
// Of the nine products of pieces, the three that are left out come to less than a float's own rounding.
// Tensor cores truncate their sums, so each run of 16 terms starts from zero and is added to the total outside them.
#include "ptx.h"
#include "result.h"

#define PIECES 3
#define WARP 32
// A square of 16 x 16 has a uint4 of each piece for each item of a warp, in the order that `mma` takes.
#define SQUARE (PIECES * WARP)
#define ITEMS (WARPS * WARP)

// Takes the leading piece off two floats.
uint take_pieces(float2 *rest) {
  uint both = round_pair(*rest);
  *rest -= (float2)(as_float(both << 16), as_float(both & 0xffff0000));
  return both;
}

// Beyond these, a piece could underflow or a run overflow. NaN and the infinities fail too.
bool splits_safely(float value) { return value == 0 || (fabs(value) >= 0x1p-100f && fabs(value) <= 0x1p60f); }

// A warp writes the fragments of 16 x 16 elements. If one cannot be split, the plain kernel does the product.
kernel WORK_GROUP(WARP, 4) void split(int rows, int k, const MATRIX(a), int right, global uint4 *fragments,
                                      global int *declined) {
  int lane = get_local_id(0), band = get_global_id(1), step = get_group_id(0), steps = get_num_groups(0);
  a_offset += (int)get_global_id(2) * a_batch;
  float2 pairs[4];
  bool safe = true;
  UNROLL for (int quarter = 0; quarter < 4; quarter++) {
    // The right factor's quarters go by rows, so that each half of a fragment is an operand in adjacent registers.
    int lower = right ? quarter / 2 : quarter % 2, later = right ? quarter % 2 : quarter / 2;
    int i = band * 16 + lower * 8 + lane / 4, p = step * 16 + later * 8 + lane % 4 * 2;
    pairs[quarter] = (float2)(i < rows && p < k ? AT(a, i, p) : 0, i < rows && p + 1 < k ? AT(a, i, p + 1) : 0);
  }
  UNROLL for (int quarter = 0; quarter < 4; quarter++) {
    safe &= splits_safely(pairs[quarter].x) & splits_safely(pairs[quarter].y);
  }
  if (!safe) *declined = 1;
  // The squares that are read together, one from each of so many bands, are stored together.
  int bands = right ? BANDS_N : BANDS_M;
  band += get_global_id(2) * get_global_size(1);
  fragments += ((band / bands * steps + step) * bands + band % bands) * SQUARE + lane;
  UNROLL for (int piece = 0; piece < PIECES; piece++) {
    fragments[piece * WARP] =
        (uint4)(take_pieces(pairs), take_pieces(pairs + 1), take_pieces(pairs + 2), take_pieces(pairs + 3));
  }
}

#define SHARES (BANDS_M * SQUARE / ITEMS)
#define FETCH_BOTH                                                               \
  UNROLL for (int at = 0; at < SHARES; at++) shares[at] = fetch(a + at * ITEMS); \
  UNROLL for (int at = 0; at < BANDS_N * PIECES; at++) coming[at] = fetch(b + at * WARP);

#define ADD_PRODUCTS(left, right)                                   \
  UNROLL for (int j = 0; j < BANDS_N * 2; j++) {                    \
    uint4 both = rights[j / 2 * PIECES + right];                    \
    runs[j] = mma(lefts[left], j % 2 ? both.hi : both.lo, runs[j]); \
  }

// A warp computes BANDS_M x BANDS_N squares. The warps of a group lie side by side: they share the left factor through
// local memory, and each reads its own part of the right. Both are fetched a step ahead, so they have a step of padding.
kernel WORK_GROUP(ITEMS, 1) void gemm_tensor(RESULT, int steps, const global uint4 *a, const global uint4 *b,
                                             const global int *declined) {
  local uint4 slices[2][BANDS_M * SQUARE];
  int item = get_local_id(0), lane = item % WARP, batch = get_global_id(2);
  // Groups that run together cover a block of C, not a row, so that their squares fit in the second-level cache.
  int groups_m = get_num_groups(1), groups_n = get_num_groups(0), group = get_group_id(1) * groups_n + get_group_id(0);
  int block = group / (16 * groups_n) * 16, height = min(16, groups_m - block);
  group -= block * groups_n;
  int down = block + group % height, across = group / height * WARPS;
  int top = down * BANDS_M * 16;
  if (*declined || OUTSIDE(top, across * BANDS_N * 16, BANDS_M * 16, WARPS * BANDS_N * 16)) return;
  across += item / WARP;
  int left = across * BANDS_N * 16;
  a += (batch * groups_m + down) * steps * (BANDS_M * SQUARE) + item;
  b += (batch * groups_n * WARPS + across) * steps * (BANDS_N * SQUARE) + lane;

  float4 sums[BANDS_M][BANDS_N * 2];
  UNROLL for (int i = 0; i < BANDS_M; i++) {
    UNROLL for (int j = 0; j < BANDS_N * 2; j++) sums[i][j] = 0;
  }
  uint4 shares[SHARES], coming[BANDS_N * PIECES], rights[BANDS_N * PIECES];
  FETCH_BOTH

#pragma unroll 1
  for (int step = 0; step < steps; step++) {
    local uint4 *slice = slices[step & 1];
    UNROLL for (int at = 0; at < SHARES; at++) slice[at * ITEMS + item] = shares[at];
    UNROLL for (int at = 0; at < BANDS_N * PIECES; at++) rights[at] = coming[at];
    a += BANDS_M * SQUARE;
    b += BANDS_N * SQUARE;
    FETCH_BOTH
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < BANDS_M; i++) {
      uint4 lefts[PIECES];
      float4 runs[BANDS_N * 2];
      UNROLL for (int piece = 0; piece < PIECES; piece++) lefts[piece] = (slice + lane)[i * SQUARE + piece * WARP];
      UNROLL for (int j = 0; j < BANDS_N * 2; j++) runs[j] = 0;
      // The smallest come first.
      ADD_PRODUCTS(2, 0) ADD_PRODUCTS(0, 2) ADD_PRODUCTS(1, 1) ADD_PRODUCTS(1, 0) ADD_PRODUCTS(0, 1) ADD_PRODUCTS(0, 0)
      UNROLL for (int j = 0; j < BANDS_N * 2; j++) sums[i][j] += runs[j];
    }
  }

  UNROLL for (int i = 0; i < BANDS_M; i++) {
    UNROLL for (int j = 0; j < BANDS_N * 2; j++) {
      int row = top + i * 16 + lane / 4, column = left + j * 8 + lane % 4 * 2;
      STORE_RESULT(batch, row, column, sums[i][j].x)
      STORE_RESULT(batch, row, column + 1, sums[i][j].y)
      STORE_RESULT(batch, row + 8, column, sums[i][j].z)
      STORE_RESULT(batch, row + 8, column + 1, sums[i][j].w)
    }
  }
}
