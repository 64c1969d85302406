// The nearest of `clusters` centres for each point.
__kernel void kmeans(__global const float *points, __global const float *centres, __global float *distances,
                     const int clusters, const int features) {
  const int point = get_global_id(0);
  float best = INFINITY;
  for (int c = 0; c < clusters; c++) {
    float sum = 0.0f;
    for (int f = 0; f < features; f++) {
      const float d = points[point * features + f] - centres[c * features + f];
      sum += d * d;
    }
    if (sum < best) best = sum;
  }
  distances[point] = best;
}
