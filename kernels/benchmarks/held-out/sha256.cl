// SHA-256's compression of one 64-byte block for each work-item, with arbitrary round constants.
#define ROTR(x, n) rotate((uint)(x), (uint)(32 - (n)))

__kernel void sha256(__global const uint *blocks, __constant uint *k, __global uint *digests) {
  const size_t id = get_global_id(0);
  uint w[64];
  for (int t = 0; t < 16; t++) w[t] = blocks[id * 16 + t];
  for (int t = 16; t < 64; t++) {
    const uint s0 = ROTR(w[t - 15], 7) ^ ROTR(w[t - 15], 18) ^ (w[t - 15] >> 3);
    const uint s1 = ROTR(w[t - 2], 17) ^ ROTR(w[t - 2], 19) ^ (w[t - 2] >> 10);
    w[t] = w[t - 16] + s0 + w[t - 7] + s1;
  }
  uint a = k[0], b = k[1], c = k[2], d = k[3], e = k[4], f = k[5], g = k[6], h = k[7];
  for (int t = 0; t < 64; t++) {
    const uint t1 = h + (ROTR(e, 6) ^ ROTR(e, 11) ^ ROTR(e, 25)) + ((e & f) ^ (~e & g)) + k[t] + w[t];
    const uint t2 = (ROTR(a, 2) ^ ROTR(a, 13) ^ ROTR(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
  }
  vstore8((uint8)(a, b, c, d, e, f, g, h), id, digests);
}
