// A colour matrix and a gamma curve on 8-bit RGBA pixels.
__kernel void sepia(__global const uchar4 *in, __global uchar4 *out, const int count, const float gamma) {
  const int i = get_global_id(0);
  if (i >= count) return;
  const float4 p = convert_float4(in[i]) / 255.0f;
  const float3 toned = (float3)(dot(p.xyz, (float3)(0.393f, 0.769f, 0.189f)), dot(p.xyz, (float3)(0.349f, 0.686f, 0.168f)),
                                dot(p.xyz, (float3)(0.272f, 0.534f, 0.131f)));
  out[i] = convert_uchar4_sat_rte((float4)(pow(toned, (float3)(gamma)), p.w) * 255.0f);
}
