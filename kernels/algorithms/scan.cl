// `total_tiles` sums each tile, the host scans those sums in the same way, and `scan_tiles` starts each tile from its
// sum. The order of operations is fixed, so results repeat from run to run, and `combine` need not commute.
#include "problem.h"

#define TILE (GROUP * ITEMS)

#if COMPACTS
#define OUTPUTS __global Element* output, __global const Element* elements, __global uint* count
#define STORE(at, before, after)                             \
  {                                                          \
    if ((before) != (after)) output[before] = elements[at];  \
    if ((at) == length - 1) *count = (after);                \
  }
#else
#define OUTPUTS __global Value* output, const int exclusive
#define STORE(at, before, after) output[at] = exclusive ? (before) : (after);
#endif

// The last tiles go first, since `total_tiles` has just left them in the cache.
#define REVERSED_GROUP (get_num_groups(0) - 1 - get_group_id(0))
#define CARRY(tile) (get_num_groups(0) > 1 ? totals[tile] : IDENTITY)

#if GROUP == 1
// Sums restart with each block, so that a float's error grows with the blocks and not with the elements.
#define BLOCK 32

__kernel void total_tiles(__global Value* totals, const uint length PARAMETERS) {
  const uint start = get_group_id(0) * TILE, end = min(start + TILE, length);
  Value total = IDENTITY;
  for (uint block = start; block < end; block += BLOCK) {
    Value running = IDENTITY;
    for (uint at = block; at < min(block + BLOCK, end); at++) running = combine(running, EVALUATE(at));
    total = combine(total, running);
  }
  totals[get_group_id(0)] = total;
}

__kernel void scan_tiles(OUTPUTS, __global const Value* totals, const uint length PARAMETERS) {
  const uint tile = REVERSED_GROUP, start = tile * TILE, end = min(start + TILE, length);
  const Value carry = CARRY(tile);
  Value total = IDENTITY, before = carry;
  for (uint block = start; block < end; block += BLOCK) {
    Value running = IDENTITY;
    for (uint at = block; at < min(block + BLOCK, end); at++) {
      running = combine(running, EVALUATE(at));
      const Value after = combine(carry, combine(total, running));
      STORE(at, before, after)
      before = after;
    }
    total = combine(total, running);
  }
}
#else
#include "group-scan.h"

// Global memory is read across the work-group, and each work-item then takes a run of its own. Padding keeps the runs
// in different banks.
#define STAGED(at) staged[(at) + (at) / 32]
#define STAGE_TILE(tile)                                                                   \
  __local Value staged[TILE + TILE / 32 + 1], room[GROUP_SCAN_SIZE];                       \
  const uint id = get_local_id(0), start = (tile) * TILE;                                  \
  Value values[ITEMS];                                                                     \
  for (uint item = 0; item < ITEMS; item++) {                                              \
    const uint at = start + item * GROUP + id;                                             \
    values[item] = at < length ? EVALUATE(at) : IDENTITY;                                  \
  }                                                                                        \
  for (uint item = 0; item < ITEMS; item++) STAGED(item * GROUP + id) = values[item];      \
  barrier(CLK_LOCAL_MEM_FENCE);                                                            \
  Value running = IDENTITY;                                                                \
  for (uint item = 0; item < ITEMS; item++) {                                              \
    running = combine(running, STAGED(id * ITEMS + item));                                 \
    values[item] = running;                                                                \
  }                                                                                        \
  const Value earlier = scan_group(room, running)

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void total_tiles(__global Value* totals, const uint length PARAMETERS) {
  STAGE_TILE(get_group_id(0));
  if (id == GROUP - 1) totals[get_group_id(0)] = combine(earlier, running);
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_tiles(OUTPUTS, __global const Value* totals, const uint length PARAMETERS) {
  const Value carry = CARRY(REVERSED_GROUP);
  STAGE_TILE(REVERSED_GROUP);
  for (uint item = 0; item < ITEMS; item++) STAGED(id * ITEMS + item) = combine(carry, combine(earlier, values[item]));
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint item = 0; item < ITEMS; item++) {
    const uint at = item * GROUP + id;
    if (start + at < length) STORE(start + at, at ? STAGED(at - 1) : carry, STAGED(at))
  }
}
#endif
