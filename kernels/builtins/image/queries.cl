// The shape and format of an image.
#include "images.h"

__generic(I, IMAGES) int get_image_width(I image) { return __image_extent0(image); }

__generic(I, image2d_t image2d_array_t image3d_t) int get_image_height(I image) { return __image_extent1(image); }

int get_image_depth(image3d_t image) { return __image_extent2(image); }

size_t get_image_array_size(image1d_array_t image) { return __image_extent1(image); }

size_t get_image_array_size(image2d_array_t image) { return __image_extent2(image); }

__generic(I, image2d_t image2d_array_t) int2 get_image_dim(I image) { return __image_extents(image).xy; }

int4 get_image_dim(image3d_t image) { return (int4)(__image_extents(image), 0); }

__generic(I, IMAGES) int get_image_channel_order(I image) { return __image_order(image); }

__generic(I, IMAGES) int get_image_channel_data_type(I image) { return __image_type(image); }

__generic(I, IMAGES) int3 __image_extents(I image) {
  return (int3)(__image_extent0(image), __image_extent1(image), __image_extent2(image));
}

// How many axes a sampler applies to. The next axis counts layers, of which a plain image has one.
__generic(I, IMAGES_OF_1 image1d_array_t) int __image_axes(I image) { return 1; }

__generic(I, image2d_t image2d_array_t) int __image_axes(I image) { return 2; }

int __image_axes(image3d_t image) { return 3; }

// A coordinate of any image type, on all three axes.
__generic(T, int float) __vector(T, 3) __image_place(T at) { return (__vector(T, 3))(at, 0, 0); }

__generic(T, int float) __vector(T, 3) __image_place(__vector(T, 2) at) { return (__vector(T, 3))(at, 0); }

__generic(T, int float) __vector(T, 3) __image_place(__vector(T, 4) at) { return at.xyz; }
