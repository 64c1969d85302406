#include "random.h"

// Each work-item makes the WIDTH elements of one counter. `skipped` of the first counter's come before the output.
__kernel void fill_random(__global Element* output, const uint length, const uint skipped, const ulong first,
                          const uint2 stream, const uint2 seed) {
  const uint id = get_global_id(0), start = id * WIDTH - skipped;
  const ulong counter = first + id;
  const Block block = DISTRIBUTE(philox((uint4)((uint)counter, (uint)(counter >> 32), stream), seed));
  if (skipped == 0 && start + WIDTH <= length) {
    ((__global Block*)output)[id] = block;
    return;
  }
  if (start < length) output[start] = block.s0;
  if (start + 1 < length) output[start + 1] = block.s1;
#if WIDTH == 4
  if (start + 2 < length) output[start + 2] = block.s2;
  if (start + 3 < length) output[start + 3] = block.s3;
#endif
}
