// Functions that mix the components of vectors. Results that may be inexact are scaled and rounded.
import { snippets } from '../kernels/snippets.js';

const geometric = snippets('geometric', '', {
  dot: [
    'return dot((float4)(i, 2, 3, 4), (float4)(1, i, -1, 2)) + dot((float2)(i, 1), (float2)(2, 3));',
    (i) => 5 * i + 8,
  ],
  cross: [
    'float3 c = cross((float3)(i, 2, 3), (float3)(4, 5, 6)); return c.x * 10000 + c.y * 100 + c.z;',
    (i) => -30000 + (12 - 6 * i) * 100 + 5 * i - 8,
  ],
  length: [
    'return rint(length((float3)(2, 3, 6) * i)) + rint(fast_length((float2)(3, 4) * i)) * 1000;',
    (i) => 5007 * i,
  ],
  'length-does-not-overflow': ['return rint(length((float2)(3, 4) * i * 0x1p100f) * 0x1p-100f);', (i) => 5 * i],
  distance: ['return rint(distance((float4)(i), (float4)(2 * i)));', (i) => 2 * i],
  normalize: [
    'float2 n = rint(normalize((float2)(3, -4) * i) * 100); return n.x * 1000 + n.y;',
    (i) => (i ? 59920 : 0),
  ],
});

const others = snippets('vector-functions', '', {
  'any-and-all': [
    'int3 v = (int3)(i - 10, i - 20, i - 30); return any(v) * 10 + all(v);',
    (i) => (i < 10 ? 11 : i < 30 ? 10 : 0),
  ],
  shuffle: [
    'int2 r = shuffle((int4)(1, 2, 3, 4), (uint2)(i, i + 6)); return r.x * 10 + r.y;',
    (i) => ((i & 3) + 1) * 10 + ((i + 6) & 3) + 1,
  ],
  shuffle2: ['return shuffle2((char2)(1, 2), (char2)(3, 4), (uchar8)(i)).s5;', (i) => (i & 3) + 1],
  mix: ['return rint(mix((float2)(8), (float2)(8 + 4 * i), 0.25f).y);', (i) => 8 + i],
  smoothstep: [
    'return rint(smoothstep(8.0f, 12.0f, (float2)(i)).x * 32);',
    (i) => (i < 8 ? 0 : ([0, 5, 16, 27][i - 8] ?? 32)),
  ],
  'scalar-bounds': [
    'return clamp((int4)(i), 5, 9).z + max((float2)(i), 40.0f).y * 100;',
    (i) => Math.min(Math.max(i, 5), 9) + Math.max(i, 40) * 100,
  ],
});

export const vectorFunctions = [...geometric, ...others];
