// Buffers and images: stretches of the heap.
import { type BackendBuffer, type ImageDescription, pixelSize } from '@sdk/core/backend';
import type { Allocation, Heap } from './heap.js';

export interface CpuBuffer extends BackendBuffer {
  readonly allocation: Allocation;
  readonly address: number;
  readonly size: number;
}

export interface CpuImage extends CpuBuffer {
  readonly description: ImageDescription;
}

/** Larger memory that is not new is cleared by the threads, before its first use. */
const CLEARED_AT_ONCE = 2 ** 16;

export function createBuffer(heap: Heap, size: number, initial?: Uint8Array): CpuBuffer {
  const allocation = heap.allocate(size);
  const { address } = allocation;
  if (initial) heap.bytes.set(initial, address);
  else if (allocation.dirty && size <= CLEARED_AT_ONCE) heap.bytes.fill(0, address, address + size);
  if (initial || size <= CLEARED_AT_ONCE) allocation.dirty = false;
  return { allocation, address, size, release: () => heap.free(allocation) };
}

export function createSubBuffer({ allocation, address }: CpuBuffer, offset: number, size: number): CpuBuffer {
  return { allocation, address: address + offset, size, release: () => {} };
}

export function createImage(heap: Heap, description: ImageDescription, initial?: Uint8Array): CpuImage {
  const size = description.extent.reduce((product, extent) => product * extent, pixelSize(description.format));
  const buffer = description.buffer as CpuBuffer | undefined;
  return { ...(buffer ? createSubBuffer(buffer, 0, size) : createBuffer(heap, size, initial)), description };
}
