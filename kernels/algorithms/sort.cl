// One pass of a stable radix sort, on eight bits. Each work-group counts the digits in its share of the keys, the host
// scans the counts by digit and then by work-group, and each work-group moves its share to the places that gives.
#include "keys.h"

#define DIGIT(bits) (((uint)(key_of(bits) >> shift) ^ flip) & (DIGITS - 1))
#define PLACE(digit) ((digit) * get_num_groups(0) + get_group_id(0))

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void count_digits(__global const Bits* restrict keys, __global uint* restrict counts, const uint length,
                  const uint share, const uint shift, const uint flip) {
  __local uint tally[DIGITS];
  FOR_EACH_SHARED(digit, DIGITS) tally[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#define TALLY(bits) COUNT(tally[DIGIT(bits)])
  FOR_EACH_IN_SHARE(keys, TALLY)
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_SHARED(digit, DIGITS) counts[PLACE(digit)] = tally[digit];
}

#define SCATTER_PARAMETERS                                                                                            \
  __global const Bits *restrict keys, __global Bits *restrict sorted_keys, __global const Payload *restrict values,   \
      __global Payload *restrict sorted_values, __global const uint *restrict places, const uint length,              \
      const uint share, const uint shift, const uint flip

#if GROUP == 1
__kernel void scatter(SCATTER_PARAMETERS) {
  __local uint next[DIGITS];
  for (uint digit = 0; digit < DIGITS; digit++) next[digit] = places[PLACE(digit)];
  const uint start = get_group_id(0) * share, end = min(start + share, length);
  for (uint at = start; at < end; at++) {
    const Bits key = keys[at];
    const uint place = next[DIGIT(key)]++;
    sorted_keys[place] = key;
    if (HAS_VALUES) sorted_values[place] = values[at];
  }
}
#else
typedef uint Value;
#define combine(a, b) ((a) + (b))
#define IDENTITY 0
#include "group-scan.h"

// A team of 32 work-items ranks a run of the tile, 32 keys at a time.
#define TEAM 32
#define TEAMS (GROUP / TEAM)
#define TILE (GROUP * ITEMS)
#define OWN_DIGITS (DIGITS / GROUP)

#define MASKS (TEAMS * DIGITS)

#if WARPS
// On NVIDIA's GPUs a team is a warp, which need not wait for the others.
#define TEAM_BARRIER asm volatile("bar.warp.sync 0xffffffff;" : : : "memory")

// As `rank_in_team`, by a vote on each bit.
uint rank_by_vote(__local uint* counts, const uint digit) {
  uint peers = ~0u;
#pragma unroll
  for (uint bit = 1; bit < DIGITS; bit *= 2) {
    uint agreeing;
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
                 : "=r"(agreeing) : "r"(digit & bit));
    peers &= agreeing;
  }
  const uint lane = get_local_id(0) % TEAM, leader = 31 - clz(peers);
  uint earlier = 0;
  if (lane == leader) earlier = atomic_add(&counts[digit], popcount(peers));
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(earlier) : "r"(leader));
  return earlier + popcount(peers & ((1u << lane) - 1));
}

// Votes load the arithmetic units and masks load local memory, so the two take turns.
#define RANK(item, digit) \
  ((item) % 2 ? rank_in_team(masks, counts + team * DIGITS, digit) : rank_by_vote(counts + team * DIGITS, digit))
#else
#define TEAM_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define RANK(item, digit) rank_in_team(masks, counts + team * DIGITS, digit)
#endif

// How many of the team's keys so far have this digit. `masks` is all zeros before and after.
uint rank_in_team(__local uint* masks, __local uint* counts, const uint digit) {
  __local uint* mask = masks + get_local_id(0) / TEAM * DIGITS + digit;
  const uint own = 1u << get_local_id(0) % TEAM;
  atomic_or(mask, own);
  TEAM_BARRIER;
  const uint peers = *mask, earlier = counts[digit], ahead = peers & (own - 1);
  TEAM_BARRIER;
  if (!ahead) {
    counts[digit] = earlier + popcount(peers);
    *mask = 0;
  }
  TEAM_BARRIER;
  return earlier + popcount(ahead);
}

// Each tile is sorted in local memory first, so that keys with one digit reach global memory side by side.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scatter(SCATTER_PARAMETERS) {
  __local uint masks[MASKS], counts[TEAMS * DIGITS], shifts[DIGITS], room[GROUP_SCAN_SIZE];
  __local Staged staged[TILE];
  const uint id = get_local_id(0), team = id / TEAM, first = team * (TEAM * ITEMS) + id % TEAM;
  const uint end = min((uint)(get_group_id(0) + 1) * share, length);
  uint next[OWN_DIGITS];
  for (uint own = 0; own < OWN_DIGITS; own++) next[own] = places[PLACE(id * OWN_DIGITS + own)];
  FOR_EACH_SHARED(at, MASKS) masks[at] = 0;

  for (uint start = get_group_id(0) * share; start < end; start += TILE) {
    const uint size = end - start;
    Bits held[ITEMS];
    uint ranks[ITEMS];
    // Places past the end take the last digit, which leaves them at the end.
#define IS_HELD(item) (first + (item) * TEAM < size)
#pragma unroll
    for (uint item = 0; item < ITEMS; item++) held[item] = IS_HELD(item) ? keys[start + first + item * TEAM] : 0;
    FOR_EACH_SHARED(at, TEAMS * DIGITS) counts[at] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint item = 0; item < ITEMS; item++) {
      const uint digit = IS_HELD(item) ? DIGIT(held[item]) : DIGITS - 1;
      ranks[item] = RANK(item, digit) * DIGITS + digit;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Counts become the place in the tile of each team's first key with each digit.
    uint total = 0;
    for (uint at = 0; at < OWN_DIGITS * TEAMS; at++) total += counts[at % TEAMS * DIGITS + id * OWN_DIGITS + at / TEAMS];
    uint place = scan_group(room, total);
    for (uint own = 0; own < OWN_DIGITS; own++) {
      const uint digit = id * OWN_DIGITS + own, moved = next[own] - place;
      for (uint other = 0; other < TEAMS; other++) {
        const uint count = counts[other * DIGITS + digit];
        counts[other * DIGITS + digit] = place;
        place += count;
      }
      shifts[digit] = moved;
      next[own] = moved + place;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint item = 0; item < ITEMS; item++) {
      ranks[item] = ranks[item] / DIGITS + counts[team * DIGITS + ranks[item] % DIGITS];
      staged[ranks[item]] = held[item];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint targets[ITEMS];
#pragma unroll
    for (uint item = 0; item < ITEMS; item++) {
      const uint at = item * GROUP + id;
      const Bits key = staged[at];
      targets[item] = shifts[DIGIT(key)] + at;
      if (at < size) sorted_keys[targets[item]] = key;
    }
#if HAS_VALUES
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint item = 0; item < ITEMS; item++) {
      if (IS_HELD(item)) staged[ranks[item]] = values[start + first + item * TEAM];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint item = 0; item < ITEMS; item++) {
      if (item * GROUP + id < size) sorted_values[targets[item]] = staged[item * GROUP + id];
    }
#endif
  }
}
#endif
