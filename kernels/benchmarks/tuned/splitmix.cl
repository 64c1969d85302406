// Counts the set bits in a stream of 64-bit hashes.
ulong mix64(ulong z) {
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9UL;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebUL;
  return z ^ (z >> 31);
}

__kernel void splitmix(__global const ulong *seeds, __global uint *bits, const int rounds) {
  ulong state = seeds[get_global_id(0)];
  uint total = 0;
  for (int r = 0; r < rounds; r++) {
    state += 0x9e3779b97f4a7c15UL;
    total += popcount(mix64(state));
  }
  bits[get_global_id(0)] = total;
}
