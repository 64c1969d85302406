// From floating coordinates to pixels, by section 8.2 of the specification. __read_pixel does the clamping.
#include "images.h"

// A coordinate in pixels. The bounds lie past any border, and keep later integer arithmetic from overflowing.
float __pixel_coordinate(float s, int extent, int sampler) {
  if (ADDRESSING(sampler) == CLK_ADDRESS_REPEAT) s -= __floor(s);
  if (ADDRESSING(sampler) == CLK_ADDRESS_MIRRORED_REPEAT) s = __fabs(s - 2 * __rint(0.5f * s));
  return __within(sampler & CLK_NORMALIZED_COORDS_TRUE ? s * extent : s, -0x1p30f, 0x1p30f);
}

int __wrap_pixel(int index, int extent, int sampler) {
  if (ADDRESSING(sampler) != CLK_ADDRESS_REPEAT) return index;
  return index < 0 ? index + extent : index >= extent ? index - extent : index;
}

__generic(I, IMAGES) int3 __nearest_place(I image, int sampler, float3 at) {
  const int3 extents = __image_extents(image);
  int3 place;
  __each(i, 3) {
    const int index = (int)__floor(__pixel_coordinate(at[i], extents[i], sampler));
    place[i] = i < __image_axes(image) ? __wrap_pixel(index, extents[i], sampler) : (int)__rint(at[i]);
  }
  return place;
}

__generic(I, IMAGES) float4 __read_decoded(I image, int sampler, int3 place) {
  return __decode_channels(__read_pixel(image, sampler, place), __image_type(image));
}

float4 __blend(float4 low, float4 high, float weight) { return (1 - weight) * low + weight * high; }

// Each of these blends between the pixels at `low` and `high` along one more axis.
__generic(I, IMAGES) float4 __filter_row(I image, int sampler, int3 low, int3 high, float3 weight) {
  const float4 left = __read_decoded(image, sampler, low);
  low.x = high.x;
  return __blend(left, __read_decoded(image, sampler, low), weight.x);
}

__generic(I, IMAGES) float4 __filter_slice(I image, int sampler, int3 low, int3 high, float3 weight) {
  const float4 top = __filter_row(image, sampler, low, high, weight);
  if (__image_axes(image) == 1) return top;
  low.y = high.y;
  return __blend(top, __filter_row(image, sampler, low, high, weight), weight.y);
}

__generic(I, IMAGES) float4 __filter_volume(I image, int sampler, int3 low, int3 high, float3 weight) {
  const float4 front = __filter_slice(image, sampler, low, high, weight);
  if (__image_axes(image) < 3) return front;
  low.z = high.z;
  return __blend(front, __filter_slice(image, sampler, low, high, weight), weight.z);
}

// The channels at `at`, decoded and filtered.
__generic(I, IMAGES) float4 __sample(I image, int sampler, float3 at) {
  if (!(sampler & CLK_FILTER_LINEAR)) return __read_decoded(image, sampler, __nearest_place(image, sampler, at));
  const int3 extents = __image_extents(image);
  int3 low, high;
  float3 weight;
  __each(i, 3) {
    const float centered = __pixel_coordinate(at[i], extents[i], sampler) - 0.5f;
    const int index = (int)__floor(centered);
    low[i] = i < __image_axes(image) ? __wrap_pixel(index, extents[i], sampler) : (int)__rint(at[i]);
    high[i] = __wrap_pixel(index + 1, extents[i], sampler);
    weight[i] = centered - __floor(centered);
  }
  return __filter_volume(image, sampler, low, high, weight);
}
