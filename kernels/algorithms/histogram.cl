// `starts` holds the least element of each bin, and `most` is the greatest of the last. Arithmetic only guesses the bin,
// and comparisons with those decide it, so rounding never moves an element.
#include "keys.h"

uint find_bin(__global const Bits* starts, const uint bins, const Key key, const uint guess) {
  uint low = 0, high = bins;
  if (key < key_of(starts[guess])) high = guess;
  else if (guess + 1 == bins || key < key_of(starts[guess + 1])) return guess;
  else low = guess + 1;
  while (high - low > 1) {
    const uint middle = (low + high) / 2;
    if (key < key_of(starts[middle])) high = middle;
    else low = middle;
  }
  return low;
}

// LOCAL_BINS is 0 where the bins are too many for local memory.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void histogram(__global const Bits* restrict elements, __global uint* restrict counts,
               __global const Bits* restrict starts, const uint bins, const float origin, const float scale,
               const uint length, const uint share) {
  const Key least = key_of(starts[0]), most = key_of(starts[bins]);
#if LOCAL_BINS
  __local uint tally[LOCAL_BINS];
  FOR_EACH_SHARED(bin, bins) tally[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#define ADD(bin) COUNT(tally[bin])
#else
#define ADD(bin) atomic_inc(&counts[bin])
#endif
#define TALLY(bits)                                                                        \
  {                                                                                        \
    const Key key = key_of(bits);                                                          \
    const uint guess = min((uint)(int)(((float)AS_ELEMENT(bits) - origin) * scale), bins - 1); \
    if (key >= least && key <= most) ADD(find_bin(starts, bins, key, guess));              \
  }
  FOR_EACH_IN_SHARE(elements, TALLY)
#if LOCAL_BINS
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_SHARED(bin, bins) if (tally[bin]) atomic_add(&counts[bin], tally[bin]);
#endif
}
