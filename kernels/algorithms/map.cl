#include "problem.h"

// A work-item reads all its elements before it writes one, so that its loads are in flight together.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void map(__global Value* output, const uint length PARAMETERS) {
  const uint start = get_group_id(0) * (GROUP * ITEMS), first = start + get_local_id(0);
  if (start + GROUP * ITEMS <= length) {
    Value results[ITEMS];
    for (int item = 0; item < ITEMS; item++) results[item] = EVALUATE(first + item * GROUP);
    for (int item = 0; item < ITEMS; item++) output[first + item * GROUP] = results[item];
  } else {
    for (uint at = first; at < length; at += GROUP) output[at] = EVALUATE(at);
  }
}
