#include "random.h"

// Each work-item walks one particle in the plane. The counter names the particle and the step, so there is no state.
__kernel void walk(__global float2* places, const uint seed, const uint steps, const float deviation) {
  const uint particle = get_global_id(0);
  float2 place = 0.0f;
  for (uint step = 0; step < steps; step += 2) {
    const float4 kicks = deviation * normal_floats(philox((uint4)(step, 0, particle, 0), (uint2)(seed, 0)));
    place += kicks.xy + kicks.zw;
  }
  places[particle] = place;
}

__kernel void distances(__global const float2* places, __global float* radii) {
  radii[get_global_id(0)] = length(places[get_global_id(0)]);
}
