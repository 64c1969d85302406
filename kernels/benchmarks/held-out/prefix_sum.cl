// An inclusive scan of each work-group's elements.
__kernel void prefix_sum(__global const int *in, __global int *out, __local uint *sums) {
  const int lid = get_local_id(0), size = get_local_size(0);
  sums[lid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = 1; distance < size; distance *= 2) {
    const uint before = lid >= distance ? sums[lid - distance] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[lid] += before;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sums[lid];
}
