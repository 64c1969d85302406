// Buffers and images. An image is a buffer of tightly packed pixels, unless it is a caller's texture.
import {
  type BackendBuffer,
  type BackendImage,
  ComputeError,
  type ImageDescription,
  pixelSize,
} from '@sdk/core/backend';
import { BUFFER } from '../flags.js';
import type { TextureFormat } from '../textures.js';
import { alignUp } from '../variant.js';

/** One `GPUBuffer`. */
export interface Allocation {
  readonly buffer: GPUBuffer;
  readonly size: number;
  /** It may be bound as a uniform. */
  readonly uniform: boolean;
  /** WebGPU reports a failure to allocate later. This is there until it has, and stays if it rejects. */
  check?: Promise<void> | undefined;
}

export interface GpuBuffer extends BackendBuffer {
  readonly id: number;
  readonly allocation: Allocation;
  readonly offset: number;
  readonly size: number;
  /** If it is an image. */
  readonly description?: ImageDescription;
}

export interface GpuTexture extends BackendImage {
  readonly id: number;
  readonly texture: GPUTexture;
  readonly format: TextureFormat;
  readonly description: ImageDescription;
}

export type GpuImage = GpuTexture | (GpuBuffer & { readonly description: ImageDescription });

/** Every device allows a uniform binding of this size. */
export const MOST_UNIFORM = 2 ** 16;

/** Sizes go in powers of two, so that a kernel is compiled for few of them. */
export const uniformSize = (size: number) => 2 ** Math.ceil(Math.log2(Math.max(size, 256)));

let lastId = 0;

export const newMemoryId = () => ++lastId;

export const isBuffer = (binding: unknown): binding is GpuBuffer =>
  typeof binding === 'object' && binding !== null && 'allocation' in binding;

export const isTexture = (binding: unknown): binding is GpuTexture =>
  typeof binding === 'object' && binding !== null && 'texture' in binding;

/** Makes a buffer, with a promise that rejects if there was no room for it. */
export function allocate(device: GPUDevice, size: number, usage: number, use?: (buffer: GPUBuffer) => void) {
  device.pushErrorScope('out-of-memory');
  const buffer = device.createBuffer({ size, usage });
  const check = device.popErrorScope().then((error) => {
    if (!error) return;
    const message = `The WebGPU device has no room for a buffer of ${size} bytes. Dispose of some, or split the data.`;
    throw new ComputeError('OUT_OF_MEMORY', message, { cause: error });
  });
  if (use) {
    // Using a buffer that was not allocated is a second error, which would tell nothing new.
    device.pushErrorScope('validation');
    use(buffer);
    device.popErrorScope().catch(() => {});
  }
  return { buffer, check };
}

export function createBuffer(device: GPUDevice, size: number, initial?: Uint8Array): GpuBuffer {
  const uniform = size <= MOST_UNIFORM;
  const padded = uniform ? uniformSize(size) : alignUp(size, 16);
  const usage = BUFFER.storage | BUFFER.copySource | BUFFER.copyTarget | (uniform ? BUFFER.uniform : 0);
  const { buffer, check } = allocate(
    device,
    padded,
    usage,
    initial && ((made) => writePadded(device, made, 0, initial)),
  );
  const allocation: Allocation = { buffer, size: padded, uniform, check };
  check.then(
    () => {
      allocation.check = undefined;
    },
    () => {},
  );
  return { id: newMemoryId(), allocation, offset: 0, size, release: () => buffer.destroy() };
}

/** WebGPU writes whole words, so zeros fill up the last. */
export function writePadded(device: GPUDevice, buffer: GPUBuffer, offset: number, bytes: Uint8Array): void {
  const whole = bytes.length - (bytes.length % 4);
  if (whole > 0) device.queue.writeBuffer(buffer, offset, bytes as Uint8Array<ArrayBuffer>, 0, whole);
  if (whole === bytes.length) return;
  const last = new Uint8Array(4);
  last.set(bytes.subarray(whole));
  device.queue.writeBuffer(buffer, offset + whole, last);
}

export function createSubBuffer(parent: GpuBuffer, offset: number, size: number): GpuBuffer {
  return { id: newMemoryId(), allocation: parent.allocation, offset: parent.offset + offset, size, release() {} };
}

export function createImage(device: GPUDevice, description: ImageDescription, initial?: Uint8Array): GpuImage {
  const size = description.extent.reduce((product, extent) => product * extent, pixelSize(description.format));
  const buffer = description.buffer as GpuBuffer | undefined;
  return { ...(buffer ? createSubBuffer(buffer, 0, size) : createBuffer(device, size, initial)), description };
}
