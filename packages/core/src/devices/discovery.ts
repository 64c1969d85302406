import type { Backend, BackendPlatform, DeviceInfo } from '../backend/index.js';
import type { ComputeError } from '../errors.js';
import { asComputeError, checkArray, mismatch } from '../validation.js';

export interface Platform {
  readonly name: string;
  readonly vendor: string;
  readonly version: string;
  /** The name of the backend that offers it. */
  readonly backend: string;
  readonly devices: readonly Device[];
}

export interface Device extends DeviceInfo {
  /** The backend's name and the device's place among that backend's devices, as in `opencl:0`. */
  readonly id: string;
  readonly backend: string;
  readonly platform: Platform;
}

export interface BackendReport {
  readonly backend: string;
  readonly platforms: readonly Platform[];
  /** Why the backend could not start. */
  readonly error?: ComputeError;
}

/** The platforms of every backend that can start. `probeBackends` says why the others cannot. */
export async function getPlatforms(backends: readonly Backend[]): Promise<Platform[]> {
  return (await probeBackends(backends)).flatMap((report) => report.platforms);
}

/** Starts each backend, and reports its platforms or the reason that it has none. */
export async function probeBackends(backends: readonly Backend[]): Promise<BackendReport[]> {
  for (const backend of checkArray(backends, 'The backends', 'backends, such as [opencl(), cpu()]')) {
    if (typeof backend?.platforms !== 'function') {
      throw mismatch('Each backend', 'the result of a call such as cpu()', backend);
    }
  }
  return Promise.all(backends.map(probe));
}

/** What a device stands for on the far side of the seam. */
export function originOf(device: Device): { platform: BackendPlatform; info: DeviceInfo } {
  const origin = origins.get(device);
  if (!origin) throw mismatch('A device', 'one from selectDevice, getDevices or getPlatforms', device);
  return origin;
}

const origins = new WeakMap<Device, { platform: BackendPlatform; info: DeviceInfo }>();
/** Asking a backend twice gives the same objects, so that devices compare with `===`. */
const known = new WeakMap<Backend, readonly Platform[]>();

async function probe(backend: Backend): Promise<BackendReport> {
  try {
    if (!known.has(backend)) {
      const found = await backend.platforms();
      if (!known.has(backend)) known.set(backend, describePlatforms(backend.name, found));
    }
    return { backend: backend.name, platforms: known.get(backend)! };
  } catch (error) {
    return { backend: backend.name, platforms: [], error: asComputeError(error, 'NO_DEVICE') };
  }
}

function describePlatforms(backend: string, found: readonly BackendPlatform[]): Platform[] {
  let count = 0;
  return found.map((origin) => {
    const devices: Device[] = [];
    const platform = { name: origin.name, vendor: origin.vendor, version: origin.version, backend, devices };
    for (const info of origin.devices) {
      const { name, vendor, type, driverVersion, software, features, limits } = info;
      const id = `${backend}:${count++}`;
      const device = { id, name, vendor, type, driverVersion, software, features, limits, backend, platform };
      origins.set(device, { platform: origin, info });
      devices.push(device);
    }
    return platform;
  });
}
