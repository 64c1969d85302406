// A 3 x 3 median of an image object's red channel, by insertion sort.
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void median_image(__read_only image2d_t in, __global float *out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  float sorted[9];
  for (int n = 0; n < 9; n++) {
    const float value = read_imagef(in, nearest, at + (int2)(n % 3 - 1, n / 3 - 1)).x;
    int place = n;
    for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  out[at.y * get_image_width(in) + at.x] = sorted[4];
}
