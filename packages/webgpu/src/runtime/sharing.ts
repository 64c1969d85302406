// A caller's own buffers and textures, used in place.
import { ComputeError, type Sharing } from '@sdk/core/backend';
import { largestBuffer } from '../device.js';
import { BUFFER, TEXTURE } from '../flags.js';
import { TEXTURE_FORMATS, type TextureFormat } from '../textures.js';
import { type Allocation, type GpuBuffer, type GpuTexture, newMemoryId } from './memory.js';

const invalid = (message: string) => new ComputeError('INVALID_ARGUMENT', message);

export function createSharing(device: GPUDevice, owned: boolean): Sharing {
  // Two imports of one buffer must be known as one, or a launch would bind it twice.
  const allocations = new WeakMap<GPUBuffer, Allocation>();
  const checkOwner = () => {
    if (owned) throw invalid('Memory can be shared only on your own GPUDevice. Select it with webgpu({ device }).');
  };
  return {
    importBuffer(native) {
      checkOwner();
      const buffer = native as GPUBuffer;
      if (typeof buffer?.mapAsync !== 'function') throw invalid('importBuffer takes a GPUBuffer.');
      const { size, usage } = buffer;
      if (~usage & (BUFFER.storage | BUFFER.copySource | BUFFER.copyTarget))
        throw invalid('A shared GPUBuffer needs the usages STORAGE, COPY_SRC and COPY_DST.');
      const most = largestBuffer(device.limits);
      if (size === 0 || size % 4 !== 0 || size > most)
        throw invalid(`A shared GPUBuffer has ${size} bytes, and must have a multiple of 4 from 4 to ${most}.`);
      const allocation = allocations.get(buffer) ?? { buffer, size, uniform: Boolean(usage & BUFFER.uniform) };
      allocations.set(buffer, allocation);
      const object: GpuBuffer = { id: newMemoryId(), allocation, offset: 0, size, release() {} };
      return { object, size };
    },

    importImage(native) {
      checkOwner();
      const texture = native as GPUTexture;
      if (typeof texture?.createView !== 'function') throw invalid('importImage takes a GPUTexture.');
      const format = texture.format as TextureFormat;
      const isPlain = texture.dimension === '2d' && texture.depthOrArrayLayers * texture.sampleCount === 1;
      if (!isPlain || !Object.hasOwn(TEXTURE_FORMATS, format)) {
        const formats = Object.keys(TEXTURE_FORMATS).join(', ');
        const message = `A shared GPUTexture must be 2D, with one layer and one sample, in one of the formats ${formats}.`;
        throw new ComputeError('UNSUPPORTED', message);
      }
      const extent = [texture.width, texture.height, 1] as const;
      const description = { type: 'image2d', format: TEXTURE_FORMATS[format].format, extent } as const;
      const object: GpuTexture = { id: newMemoryId(), texture, format, description, release() {} };
      return { object, description };
    },
  };
}

const USAGE_NAMES = {
  copySource: 'COPY_SRC',
  copyTarget: 'COPY_DST',
  read: 'TEXTURE_BINDING',
  write: 'STORAGE_BINDING',
};

export function checkUsage({ texture }: GpuTexture, use: keyof typeof TEXTURE): void {
  if (texture.usage & TEXTURE[use]) return;
  throw invalid(`This command needs the usage ${USAGE_NAMES[use]}, which the shared GPUTexture was made without.`);
}
