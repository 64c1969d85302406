// Edge strength of an 8-bit picture.
__kernel void sobel_bytes(__global const uchar *in, __global uchar *out, const int width, const int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
  __global const uchar *p = in + y * width + x;
  const int gx = p[1 - width] + 2 * p[1] + p[1 + width] - p[-1 - width] - 2 * p[-1] - p[width - 1];
  const int gy = p[width - 1] + 2 * p[width] + p[width + 1] - p[-width - 1] - 2 * p[-width] - p[1 - width];
  out[y * width + x] = convert_uchar_sat((abs(gx) + abs(gy)) / 4);
}
