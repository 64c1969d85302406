// read_image and write_image. Integer coordinates always name a pixel, and integer channels are never filtered.
#include "images.h"

__generic(I, IMAGES) float4 __read_imagef(I image, int sampler, int3 place) {
  return __channels_to_color(__read_decoded(image, sampler, place), __image_order(image));
}

__generic(I, IMAGES) float4 __read_imagef(I image, int sampler, float3 at) {
  return __channels_to_color(__sample(image, sampler, at), __image_order(image));
}

__generic(I, IMAGES) int4 __read_imagei(I image, int sampler, int3 place) {
  return __channels_to_color(__read_pixel(image, sampler, place), __image_order(image));
}

__generic(I, IMAGES) int4 __read_imagei(I image, int sampler, float3 at) {
  return __read_imagei(image, sampler, __nearest_place(image, sampler, at));
}

#define ACCESSES(suffix, Color, read, N, sampled_images)                                            \
  __generic(I, sampled_images) __generic(C, int float)                                              \
  Color read_image##suffix(I image, sampler_t sampler, __vector(C, N) at) {                         \
    return as_##Color(read(image, (int)sampler, __image_place(at)));                                \
  }                                                                                                 \
  __generic(I, IMAGES_OF_##N) Color read_image##suffix(I image, __vector(int, N) at) {              \
    return as_##Color(read(image, CLK_ADDRESS_NONE, __image_place(at)));                            \
  }                                                                                                 \
  __generic(I, IMAGES_OF_##N) void write_image##suffix(I image, __vector(int, N) at, Color color) { \
    __write_pixel(image, __image_place(at), __encode_channels(color, __image_type(image)));         \
  }

#define ALL_COLORS(N, sampled_images)                   \
  ACCESSES(f, float4, __read_imagef, N, sampled_images) \
  ACCESSES(i, int4, __read_imagei, N, sampled_images)   \
  ACCESSES(ui, uint4, __read_imagei, N, sampled_images)

// An image1d_buffer_t takes no sampler.
ALL_COLORS(1, image1d_t)
ALL_COLORS(2, IMAGES_OF_2)
ALL_COLORS(4, IMAGES_OF_4)
