// Gravity between all pairs of equal bodies, with G = 1 and a total mass of 1. A work-group shares each tile of bodies.
// A body's own pull is zero, since SOFTENING keeps the distance above zero.
__kernel __attribute__((reqd_work_group_size(TILE, 1, 1)))
void kick(__global const float4* places, __global float4* velocities, __global float* potentials, const int count,
          const float time) {
  __local float4 tile[TILE];
  const int body = get_global_id(0), id = get_local_id(0);
  const float3 place = places[min(body, count - 1)].xyz;
  float3 pull = 0.0f;
  float potential = 1.0f / SOFTENING;
  for (int first = 0; first < count; first += TILE) {
    tile[id] = places[min(first + id, count - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int other = 0; other < min(TILE, count - first); other++) {
      const float3 offset = tile[other].xyz - place;
      const float inverse = rsqrt(dot(offset, offset) + SOFTENING * SOFTENING);
      pull += offset * (inverse * inverse * inverse);
      potential -= inverse;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (body >= count) return;
  velocities[body] += (float4)(pull * (time / count), 0.0f);
  potentials[body] = potential / count;
}
