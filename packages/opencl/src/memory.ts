// Buffers and pinned host memory. The driver is asked for device memory when a queue first uses it.
import { type BackendBuffer, ComputeError } from '@sdk/core/backend';
import type { Resource } from './driver/addon.js';
import type { Driver } from './driver/driver.js';
import { driverError } from './driver/errors.js';
import type { Session } from './session.js';

export class Memory implements BackendBuffer {
  readonly resource: Resource;
  /** The memory that holds the contents: a sub-buffer's parent, or else this. */
  readonly root: Memory;
  readonly #driver: Driver;

  constructor(driver: Driver, resource: Resource, parent?: Memory) {
    if (resource === 0) {
      throw new ComputeError('OUT_OF_MEMORY', 'The host has no room to copy the initial data: send it with a write.');
    }
    this.resource = resource;
    this.root = parent ?? this;
    this.#driver = driver;
  }

  release(): void {
    this.#driver.release(this.resource);
  }
}

export function createBuffer(driver: Driver, size: number, initial?: Uint8Array): Memory {
  return new Memory(driver, driver.addon.createBuffer(driver.loader, 0, initial, size));
}

export function createSubBuffer(driver: Driver, buffer: BackendBuffer, offset: number, size: number): Memory {
  const parent = buffer as Memory;
  const resource = driver.addon.createSubBuffer(driver.loader, parent.resource, undefined, offset, size);
  return new Memory(driver, resource, parent);
}

const pinned = new WeakMap<ArrayBufferLike, number>();

/** The addon's name for the pinned allocation behind `view`, or 0 for ordinary memory. */
export const pinnedAllocation = (view: Uint8Array): number => pinned.get(view.buffer) ?? 0;

export async function allocatePinned({ driver, context, devices }: Session, size: number): Promise<ArrayBuffer> {
  const [bytes, allocation] = await driver.addon
    .allocatePinned(context.resource, devices[0]!.handle, size)
    .catch((status: number) => Promise.reject(driverError(`pin ${size} bytes of host memory`, status)));
  pinned.set(bytes, allocation);
  return bytes;
}
