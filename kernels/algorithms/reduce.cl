// Each work-group reduces one tile, and the host repeats that on the results. No value passes through more than a few
// dozen operations at each level, which is what keeps a long sum of floats accurate.
#include "problem.h"

#define BLOCK 8

#if RANKED
// The best value and its index. NaN beats every number, and the lower index wins a tie.
typedef struct {
  uint index;
  Value value;
} Partial;

Partial ranked(const uint index, const Value value) {
  const Partial partial = {index, value};
  return partial;
}

Partial merge(const Partial a, const Partial b) {
  const bool tied = a.value == b.value || (IS_NAN(a.value) && IS_NAN(b.value));
  const bool takes_b = tied ? b.index < a.index : IS_NAN(b.value) || b.value RANKED_BY a.value;
  return ranked(takes_b ? b.index : a.index, takes_b ? b.value : a.value);
}

// Where `a` is known to come first, ties need no test.
Partial merge_in_order(const Partial a, const Partial b) {
  const bool takes_b = !(a.value RANKED_BY b.value || a.value == b.value || IS_NAN(a.value));
  return ranked(takes_b ? b.index : a.index, takes_b ? b.value : a.value);
}
#define NOTHING ranked(UINT_MAX, IDENTITY)
#define FIRST(at) ranked(at, EVALUATE(at))
#define RESULT(partial) (partial).index
typedef uint Result;
#else
typedef Value Partial;
typedef Value Result;
#define merge combine
#define merge_in_order combine
#define NOTHING IDENTITY
#define FIRST(at) EVALUATE(at)
#define RESULT(partial) (partial)
#endif

// `earlier` holds the last level's results, and is null at the first. The level that has one work-group fills `output`.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce(__global const Partial* earlier, __global Partial* partials, __global Result* output, const uint offset,
            const uint length, const int is_first PARAMETERS) {
  __local Partial totals[GROUP];
  const uint id = get_local_id(0), start = get_group_id(0) * (GROUP * ITEMS);
  const uint end = min(start + GROUP * ITEMS, length);
  Partial total = NOTHING;
  for (uint block = start; block < end; block += GROUP * BLOCK) {
    Partial values[BLOCK];
    if (is_first && block + GROUP * BLOCK <= end) {
      for (int item = 0; item < BLOCK; item++) values[item] = FIRST(block + item * GROUP + id);
    } else {
      for (int item = 0; item < BLOCK; item++) {
        const uint at = block + item * GROUP + id;
        values[item] = NOTHING;
        if (at < end) values[item] = is_first ? FIRST(at) : earlier[at];
      }
    }
#define PAIR(at) merge_in_order(values[at], values[at + 1])
    total = merge(total, merge_in_order(merge_in_order(PAIR(0), PAIR(2)), merge_in_order(PAIR(4), PAIR(6))));
  }

  totals[id] = total;
  for (uint width = GROUP / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < width) totals[id] = merge(totals[id], totals[id + width]);
  }
  if (id > 0) return;
  if (get_num_groups(0) == 1) output[offset] = RESULT(totals[0]);
  else partials[get_group_id(0)] = totals[0];
}
