// Finds the elements of given ranks without moving any: each pass fixes eight more bits of each one's key.
#include "keys.h"

// Searches that agree so far share the counts of the first of them.
uint first_match(__global const Key* prefixes, const uint searches, const Key key, const uint shift) {
  uint match = searches;
  for (uint search = searches; search-- > 0;) match = (prefixes[search] ^ key) >> shift < DIGITS ? search : match;
  return match;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void count_candidates(__global const Bits* restrict elements, __global const Key* restrict prefixes,
                      __global uint* restrict counts, const uint searches, const uint shift, const uint length,
                      const uint share) {
  __local uint tally[MOST_SEARCHES * DIGITS];
  FOR_EACH_SHARED(at, searches * DIGITS) tally[at] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#define TALLY(bits)                                                                      \
  {                                                                                      \
    const Key key = key_of(bits);                                                        \
    const uint search = first_match(prefixes, searches, key, shift);                     \
    if (search < searches) COUNT(tally[search * DIGITS + (uint)(key >> shift) % DIGITS]); \
  }
  FOR_EACH_IN_SHARE(elements, TALLY)
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_SHARED(at, searches * DIGITS) if (tally[at]) atomic_add(&counts[at], tally[at]);
}

// One work-item for each search. Its rank becomes that among the elements with the longer prefix.
__kernel void choose_digits(__global const Key* prefixes, __global Key* longer, __global uint* ranks,
                            __global const uint* counts, __global Bits* results, const uint shift) {
  const uint search = get_global_id(0);
  __global const uint* own = counts + first_match(prefixes, get_global_size(0), prefixes[search], shift) * DIGITS;
  uint rank = ranks[search], digit = 0;
  while (digit < DIGITS - 1 && rank >= own[digit]) rank -= own[digit++];
  const Key key = prefixes[search] | (Key)digit << shift;
  ranks[search] = rank;
  longer[search] = key;
  results[search] = FLOATING && key < SIGN ? SIGN | (SIGN - key) : FLOATING || SIGNED ? key ^ SIGN : key;
}
