import { type Backend, type BackendPlatform, checkOptions, mismatch } from '@sdk/core/backend';
import { createContext } from './context.js';
import { discoverPlatforms } from './discovery.js';
import { Driver } from './driver/driver.js';
import { BinaryCache } from './program/cache.js';

export interface OpenCLOptions {
  /** The OpenCL loader's library. Default: `CLSDK_OPENCL_LOADER`, or the system's. */
  readonly loader?: string;
  /** Where built programs are kept, or `false` for nowhere. Default: `CLSDK_CACHE_DIR`, or the user's cache folder. */
  readonly cacheDir?: string | false;
  /** Bytes that the cache may hold. Default: 256 MiB. */
  readonly cacheSize?: number;
}

/** The backend for the OpenCL drivers installed on this machine. Nothing is loaded until its platforms are asked for. */
export function opencl(options: OpenCLOptions = {}): Backend {
  checkOptions(options, ['loader', 'cacheDir', 'cacheSize'], 'opencl()');
  const { loader = process.env.CLSDK_OPENCL_LOADER, cacheDir, cacheSize } = options;
  if (typeof (loader ?? '') !== 'string') throw mismatch('loader', 'a path', loader);
  if (typeof (cacheDir || '') !== 'string') throw mismatch('cacheDir', 'a path or false', cacheDir);
  if (!((cacheSize ?? 0) >= 0)) throw mismatch('cacheSize', 'a number of bytes', cacheSize);
  const cache = cacheDir === false ? undefined : new BinaryCache(cacheDir, cacheSize);
  let found: Promise<BackendPlatform[]> | undefined;

  async function find(): Promise<BackendPlatform[]> {
    const driver = await Driver.open(loader);
    return (await discoverPlatforms(driver)).map(({ handle, devices, ...identity }) => ({
      ...identity,
      devices,
      createContext: (chosen) => createContext(driver, handle, chosen as typeof devices, cache),
    }));
  }

  return { name: 'opencl', platforms: () => (found ??= find()) };
}
