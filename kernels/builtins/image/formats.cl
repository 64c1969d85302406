// Between a pixel's channels, as stored, and a colour. A launch knows its formats, so these branches cost nothing.

int __channel_count(int order) {
  return order == CLK_RGBA || order == CLK_BGRA || order == CLK_ARGB ? 4 : order == CLK_RG || order == CLK_RA ? 2 : 1;
}

int __channel_bits(int type) {
  if (type == CLK_FLOAT || type == CLK_SIGNED_INT32 || type == CLK_UNSIGNED_INT32) return 32;
  if (type == CLK_SNORM_INT8 || type == CLK_UNORM_INT8 || type == CLK_SIGNED_INT8) return 8;
  return type == CLK_UNSIGNED_INT8 ? 8 : 16;
}

bool __is_snorm(int type) { return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16; }

bool __is_signed_channel(int type) {
  return __is_snorm(type) || type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16 || type == CLK_SIGNED_INT32;
}

uint __channel_mask(int type) { return UINT_MAX >> (32 - __channel_bits(type)); }

// The stored value that means 1 in a normalised type.
float __channel_one(int type) { return (int)(__channel_mask(type) >> __is_snorm(type)); }

// Channels of zero give the border colour, whose alpha is 1 just where the order stores none.
__generic(T, int float) __vector(T, 4) __channels_to_color(__vector(T, 4) channels, int order) {
  if (order == CLK_RGBA) return channels;
  if (order == CLK_BGRA) return channels.zyxw;
  if (order == CLK_ARGB) return channels.yzwx;
  if (order == CLK_INTENSITY) return channels.xxxx;
  if (order == CLK_LUMINANCE) return (__vector(T, 4))(channels.xxx, 1);
  if (order == CLK_A) return (__vector(T, 4))(0, 0, 0, channels.x);
  return (__vector(T, 4))(channels.x, order == CLK_RG ? channels.y : 0, 0, order == CLK_RA ? channels.y : 1);
}

int4 __color_to_channels(int4 color, int order) {
  if (order == CLK_BGRA) return color.zyxw;
  if (order == CLK_ARGB || order == CLK_A) return color.wxyz;
  return order == CLK_RA ? color.xwyz : color;
}

float4 __decode_channels(int4 channels, int type) {
  if (type == CLK_FLOAT) return as_float4(channels);
  if (type == CLK_HALF_FLOAT) return __from_half(convert_ushort4(channels));
  const float4 normalized = convert_float4(channels) / __channel_one(type);
  return __is_snorm(type) ? fmax(normalized, -1.0f) : normalized;
}

// Saturates, and takes NaN to zero.
__componentwise int __encode_normalized(float value, int type) {
  const float one = __channel_one(type);
  return (int)__rint(__within(value * one, __is_snorm(type) ? -one - 1 : 0, one));
}

int4 __encode_channels(float4 values, int type) {
  if (type == CLK_FLOAT) return as_int4(values);
  if (type == CLK_HALF_FLOAT) return convert_int4(__to_half(values, __HALF_NEAREST));
  return __encode_normalized(values, type);
}

int4 __encode_channels(int4 values, int type) {
  const int greatest = __channel_mask(type) >> 1;
  return clamp(values, ~greatest, greatest);
}

int4 __encode_channels(uint4 values, int type) { return as_int4(min(values, __channel_mask(type))); }
