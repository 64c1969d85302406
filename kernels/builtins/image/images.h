// Lists of image types for __generic, by the number of components in a coordinate.
#define IMAGES_OF_1 image1d_t image1d_buffer_t
#define IMAGES_OF_2 image1d_array_t image2d_t
#define IMAGES_OF_4 image2d_array_t image3d_t
#define IMAGES IMAGES_OF_1 IMAGES_OF_2 IMAGES_OF_4

#define ADDRESSING(sampler) \
  ((sampler) & (CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_CLAMP | CLK_ADDRESS_REPEAT | CLK_ADDRESS_MIRRORED_REPEAT))
