// Sorts each block of 512 keys in local memory.
__kernel void bitonic_sort(__global const uint *in, __global uint *out) {
  __local uint keys[512];
  const uint lid = get_local_id(0);
  keys[lid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint size = 2; size <= 512; size <<= 1)
    for (uint stride = size >> 1; stride > 0; stride >>= 1) {
      const uint partner = lid ^ stride;
      if (partner > lid) {
        const uint a = keys[lid], b = keys[partner];
        if ((a > b) == ((lid & size) == 0)) {
          keys[lid] = b;
          keys[partner] = a;
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  out[get_global_id(0)] = keys[lid];
}
