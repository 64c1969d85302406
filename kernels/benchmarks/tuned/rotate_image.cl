// Rotates a picture about its centre through a filtering sampler.
__constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void rotate_image(__read_only image2d_t in, __global float4 *out, const float angle) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  const float2 centre = 0.5f * convert_float2(get_image_dim(in)), d = convert_float2(at) + 0.5f - centre;
  const float c = cos(angle), s = sin(angle);
  out[at.y * get_image_width(in) + at.x] = read_imagef(in, smooth, centre + (float2)(c * d.x - s * d.y, s * d.x + c * d.y));
}
