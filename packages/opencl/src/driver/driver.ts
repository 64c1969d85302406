// OpenCL's own functions, as promises.
import { ComputeError } from '@sdk/core/backend';
import { type Addon, type Argument, type Handle, loadAddon, type Resource } from './addon.js';
import { driverError } from './errors.js';

/** A driver's object, until `Driver.release(resource)`. */
export interface Owned {
  readonly handle: Handle;
  readonly resource: Resource;
}

/** A clGet…Info function with the arguments that come before the size. */
export type Query = readonly [name: string, ...args: number[]];

const SYSTEMS: Partial<Record<NodeJS.Platform, { loader: string; remedy: string }>> = {
  darwin: { loader: '/System/Library/Frameworks/OpenCL.framework/OpenCL', remedy: 'it is a part of macOS' },
  win32: { loader: 'OpenCL.dll', remedy: "install your GPU's driver" },
};
const UNIX = {
  loader: 'libOpenCL.so.1',
  remedy: 'install ocl-icd-libopencl1 (Debian, Ubuntu) or ocl-icd (Fedora, Arch)',
};

export const cString = (text: string): Uint8Array => Buffer.from(`${text}\0`);
/** An array of handles, or of `size_t`. */
export const words = (values: readonly number[]): BigUint64Array => BigUint64Array.from(values, BigInt);

export class Driver {
  readonly addon: Addon;
  readonly loader: number;
  #collected = Promise.resolve();
  #collectionWaits = false;

  private constructor(addon: Addon, loader: number) {
    this.addon = addon;
    this.loader = loader;
  }

  static async open(path: string | undefined): Promise<Driver> {
    const addon = await loadAddon();
    const { loader, remedy } = SYSTEMS[process.platform] ?? UNIX;
    try {
      return new Driver(addon, await addon.openLoader(path || loader));
    } catch (reason) {
      throw new ComputeError('NO_DEVICE', `The OpenCL loader did not open (${reason}): ${remedy}.`);
    }
  }

  /** Arguments left out at the end are 0. */
  async status(name: string, ...args: Argument[]): Promise<number> {
    return (await this.addon.call(this.loader, name, args))[0];
  }

  async call(name: string, ...args: Argument[]): Promise<void> {
    const status = await this.status(name, ...args);
    if (status !== 0) throw driverError(`complete ${name}`, status);
  }

  /** `args` are all but the last, where the status goes. Some functions give an object and a failure together. */
  async attempt(name: string, release: string, ...args: Argument[]): Promise<Owned & { status: number }> {
    const status = new Int32Array(1);
    const [handle, resource] = await this.addon.call(this.loader, name, [...args, status], release);
    return { handle, resource, status: status[0]! };
  }

  async create(name: string, release: string, ...args: Argument[]): Promise<Owned> {
    const { status, ...created } = await this.attempt(name, release, ...args);
    if (status !== 0) throw driverError(`complete ${name}`, status);
    return created;
  }

  async text([name, ...args]: Query): Promise<string> {
    const size = new BigUint64Array(1);
    await this.call(name, ...args, 0, 0, size);
    const bytes = Buffer.alloc(Number(size[0]));
    if (bytes.length > 0) await this.call(name, ...args, bytes.length, bytes);
    return bytes.toString().split('\0')[0]!.trim();
  }

  /** Up to `count` values of 64 bits, or one of 32. */
  async numbers([name, ...args]: Query, count: number): Promise<number[]> {
    const values = new BigUint64Array(count);
    await this.call(name, ...args, values.byteLength, values);
    return Array.from(values, Number);
  }

  async number(query: Query): Promise<number> {
    return (await this.numbers(query, 1))[0]!;
  }

  /** Frees off this thread, one batch at a time: freeing may wait for the device, and must not fill Node's pool. */
  release(resource: Resource): void {
    if (resource === 0) return;
    this.addon.release(resource);
    if (this.#collectionWaits) return;
    this.#collectionWaits = true;
    this.#collected = this.#collected.then(() => {
      this.#collectionWaits = false;
      return this.addon.collect();
    });
  }

  /** Resolves once all that was released has been freed. */
  collected(): Promise<void> {
    return this.#collected;
  }
}
