// The formats of a caller's texture that a kernel can use in place.
import type { ImageFormat } from '@sdk/core/backend';

/** Kernels see an image as its pixels' bytes, so `encode` and `decode` are WGSL between `texel` and `words`. */
export interface TextureRule {
  readonly format: ImageFormat;
  readonly scalar: 'f32' | 'i32' | 'u32';
  readonly encode: string;
  readonly decode: string;
}

const bytes = (order: 'rgba' | 'bgra', type: 'unorm' | 'snorm'): TextureRule => ({
  format: { order, type: `${type}8` },
  scalar: 'f32',
  encode: `pack4x8${type}(texel.${order})`,
  decode: `unpack4x8${type}(words).${order}`,
});

const words = (order: 'r' | 'rg' | 'rgba', type: 'float' | 'int32' | 'uint32'): TextureRule => {
  const scalar = `${type[0]}32` as TextureRule['scalar'];
  const sized = (element: string) => (order === 'r' ? element : `vec${order.length}<${element}>`);
  return {
    format: { order, type },
    scalar,
    encode: `bitcast<${sized('u32')}>(texel.${order})`,
    decode: `vec4<${scalar}>(bitcast<${sized(scalar)}>(words)${', 0'.repeat(4 - order.length)})`,
  };
};

export const TEXTURE_FORMATS = {
  rgba8unorm: bytes('rgba', 'unorm'),
  bgra8unorm: bytes('bgra', 'unorm'),
  rgba8snorm: bytes('rgba', 'snorm'),
  rgba16float: {
    format: { order: 'rgba', type: 'half' },
    scalar: 'f32',
    encode: 'vec2(pack2x16float(texel.rg), pack2x16float(texel.ba))',
    decode: 'vec4(unpack2x16float(words.x), unpack2x16float(words.y))',
  },
  r32float: words('r', 'float'),
  r32sint: words('r', 'int32'),
  r32uint: words('r', 'uint32'),
  rg32float: words('rg', 'float'),
  rg32sint: words('rg', 'int32'),
  rg32uint: words('rg', 'uint32'),
  rgba32float: words('rgba', 'float'),
  rgba32sint: words('rgba', 'int32'),
  rgba32uint: words('rgba', 'uint32'),
} as const satisfies Partial<Record<GPUTextureFormat, TextureRule>>;

export type TextureFormat = keyof typeof TEXTURE_FORMATS;
