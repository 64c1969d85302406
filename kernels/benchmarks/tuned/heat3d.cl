// One step of a seven-point stencil with fixed faces.
__kernel void heat3d(__global const float *in, __global float *out, const int n) {
  const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  const size_t i = (z * n + y) * n + x;
  if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) {
    out[i] = in[i];
  } else {
    const float around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
    out[i] = in[i] + 0.1f * (around - 6.0f * in[i]);
  }
}
