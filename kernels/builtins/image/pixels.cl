// The only functions that touch an image's memory. Each moves a whole pixel at once, and never leaves the image.
#include "images.h"

uint __pixel_index(int3 place, int3 extents) { return ((uint)place.z * extents.y + place.y) * extents.x + place.x; }

// The channels of the pixel at `index`, extended by their sign. Those past the order's count mean nothing.
int4 __load_channels(const __global uchar *data, uint index, int order, int type) {
  const int bits = __channel_bits(type), size = __channel_count(order) * bits / 8;
  uint4 words = 0;
  if (size == 16) words = ((const __global uint4 *)data)[index];
  else if (size == 8) words.xy = ((const __global uint2 *)data)[index];
  else if (size == 4) words.x = ((const __global uint *)data)[index];
  else if (size == 2) words.x = ((const __global ushort *)data)[index];
  else words.x = data[index];
  if (bits == 32) return as_int4(words);

  const uint4 shifted = bits == 16 ? words.xxyy >> (uint4)(0, 16, 0, 16) : words.xxxx >> (uint4)(0, 8, 16, 24);
  if (__is_signed_channel(type)) return as_int4(shifted << (32 - bits)) >> (32 - bits);
  return as_int4(shifted & __channel_mask(type));
}

void __store_channels(__global uchar *data, uint index, int order, int type, int4 channels) {
  const int bits = __channel_bits(type), size = __channel_count(order) * bits / 8;
  uint4 words = as_uint4(channels) & __channel_mask(type);
  if (bits == 16) words.xy = words.even | words.odd << 16;
  if (bits == 8) words.x = words.x | words.y << 8 | words.z << 16 | words.w << 24;
  if (size == 16) ((__global uint4 *)data)[index] = words;
  else if (size == 8) ((__global uint2 *)data)[index] = words.xy;
  else if (size == 4) ((__global uint *)data)[index] = words.x;
  else if (size == 2) ((__global ushort *)data)[index] = words.x;
  else data[index] = words.x;
}

// The pixel nearest to `place`, or zeros outside the image if the sampler has a border. Layers have no border.
__generic(I, IMAGES) int4 __read_pixel(I image, int sampler, int3 place) {
  const int3 extents = __image_extents(image);
  int3 nearest;
  bool outside = false;
  __each(i, 3) {
    nearest[i] = __min(__max(place[i], 0), extents[i] - 1);
    if (i < __image_axes(image)) outside |= nearest[i] != place[i];
  }
  const int4 channels =
      __load_channels(__image_data(image), __pixel_index(nearest, extents), __image_order(image), __image_type(image));
  return channels & (ADDRESSING(sampler) == CLK_ADDRESS_CLAMP && outside ? 0 : -1);
}

// `color` is already encoded for the channel type. A write outside the image is dropped.
__generic(I, IMAGES) void __write_pixel(I image, int3 place, int4 color) {
  const int3 extents = __image_extents(image);
  const int order = __image_order(image);
  if ((uint)place.x < extents.x && (uint)place.y < extents.y && (uint)place.z < extents.z) {
    __store_channels(__image_data(image), __pixel_index(place, extents), order, __image_type(image),
                     __color_to_channels(color, order));
  }
}
