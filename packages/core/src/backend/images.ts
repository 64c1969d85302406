import type { BackendBuffer, Triple } from './commands.js';
import type { ImageType } from './signature.js';

/** OpenCL's `CL_R` and so on, which kernels know as `CLK_R`. */
export const CHANNEL_ORDERS = {
  r: { code: 0x10b0, channels: 1 },
  a: { code: 0x10b1, channels: 1 },
  rg: { code: 0x10b2, channels: 2 },
  ra: { code: 0x10b3, channels: 2 },
  rgba: { code: 0x10b5, channels: 4 },
  bgra: { code: 0x10b6, channels: 4 },
  argb: { code: 0x10b7, channels: 4 },
  intensity: { code: 0x10b8, channels: 1 },
  luminance: { code: 0x10b9, channels: 1 },
} as const;

/** OpenCL's `CL_SNORM_INT8` and so on, with the array that holds such channels on the host. */
export const CHANNEL_TYPES = {
  snorm8: { code: 0x10d0, array: Int8Array },
  snorm16: { code: 0x10d1, array: Int16Array },
  unorm8: { code: 0x10d2, array: Uint8Array },
  unorm16: { code: 0x10d3, array: Uint16Array },
  int8: { code: 0x10d7, array: Int8Array },
  int16: { code: 0x10d8, array: Int16Array },
  int32: { code: 0x10d9, array: Int32Array },
  uint8: { code: 0x10da, array: Uint8Array },
  uint16: { code: 0x10db, array: Uint16Array },
  uint32: { code: 0x10dc, array: Uint32Array },
  half: { code: 0x10dd, array: Uint16Array },
  float: { code: 0x10de, array: Float32Array },
} as const;

export interface ImageFormat {
  readonly order: keyof typeof CHANNEL_ORDERS;
  readonly type: keyof typeof CHANNEL_TYPES;
}

export function pixelSize({ order, type }: ImageFormat): number {
  return CHANNEL_ORDERS[order].channels * CHANNEL_TYPES[type].array.BYTES_PER_ELEMENT;
}

/** Every pairing that the OpenCL specification allows. */
export function allImageFormats(): ImageFormat[] {
  const allows = ({ order, type }: ImageFormat) => {
    if (order === 'bgra' || order === 'argb') return CHANNEL_TYPES[type].array.BYTES_PER_ELEMENT === 1;
    return (order !== 'intensity' && order !== 'luminance') || !type.includes('int');
  };
  const orders = Object.keys(CHANNEL_ORDERS) as ImageFormat['order'][];
  const types = Object.keys(CHANNEL_TYPES) as ImageFormat['type'][];
  return orders.flatMap((order) => types.map((type) => ({ order, type }))).filter(allows);
}

export interface ImageDescription {
  readonly type: ImageType;
  readonly format: ImageFormat;
  /** As an OpenCL region: an array's layers follow its last spatial extent, and unused extents are 1. */
  readonly extent: Triple;
  /** The storage of an `image1d_buffer`. */
  readonly buffer?: BackendBuffer;
}

/** A sampler is plain data: a backend that needs an object for one makes it on demand. */
export interface SamplerDescription {
  readonly normalized: boolean;
  readonly addressing: 'none' | 'clamp-to-edge' | 'clamp' | 'repeat' | 'mirrored-repeat';
  readonly filter: 'nearest' | 'linear';
}

const ADDRESSING = { none: 0, 'clamp-to-edge': 2, clamp: 4, repeat: 6, 'mirrored-repeat': 8 } as const;

/** A sampler as a kernel sees it: its `CLK_` constants together. */
export function samplerBits({ normalized, addressing, filter }: SamplerDescription): number {
  return Number(normalized) + ADDRESSING[addressing] + (filter === 'linear' ? 0x20 : 0x10);
}

export interface BackendImage {
  release(): void;
}

/** The optional capability behind the `images` feature. */
export interface ImageSupport {
  formats(type: ImageType): readonly ImageFormat[];
  /** Zeros, or a copy of the tightly packed `initial` taken before the call returns. */
  createImage(description: ImageDescription, initial?: Uint8Array): BackendImage;
}
