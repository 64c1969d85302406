// A Julia set, shaded by how soon a point escapes.
#define LIMIT 200

kernel void picture(global uchar4 *pixels,
                    int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 z = (float2)(x - width / 2, y - height / 2);
  z *= 3.2f / width;

  int n = 0;
  for (; n < LIMIT && dot(z, z) < 256; n++)
    z = (float2)(z.x * z.x - z.y * z.y - 0.8f,
                 2 * z.x * z.y + 0.156f);

  float3 color = 0;
  if (n < LIMIT) {
    float t = sqrt(fmax(n + 3 - log2(log2(dot(z, z))), 0));
    color = 0.5f - 0.5f * cos(t * (float3)(0.4f, 0.5f, 0.8f));
  }
  pixels[y * width + x] =
      convert_uchar4_sat((float4)(color, 1) * 255);
}
