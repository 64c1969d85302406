import { pathToFileURL } from 'node:url';
import { type Backend, ComputeError, type Device, filterDevices, getDevices, selectDevice } from '@sdk/core';
import { usage } from './usage.js';

export interface BackendOptions {
  readonly backend?: readonly string[];
}

/** The SDK's own backends, each loaded when first asked for its platforms. */
export const BUILT_IN: readonly Backend[] = [
  { name: 'opencl', platforms: async () => (await import('@sdk/opencl')).opencl().platforms() },
  { name: 'webgpu', platforms: async () => (await import('@sdk/webgpu')).webgpu().platforms() },
  { name: 'cpu', platforms: async () => (await import('@sdk/cpu')).cpu().platforms() },
];

export async function loadBackends({ backend = [] }: BackendOptions, builtIn = BUILT_IN): Promise<Backend[]> {
  return [...(await Promise.all(backend.map(loadBackend))), ...builtIn];
}

/** The devices that the selectors name, in their order. With no selector, all of them, best first. */
export async function chooseDevices(backends: readonly Backend[], selectors: readonly string[] = []) {
  // Starting a driver takes time, so when every selector names a backend the others are left alone.
  const named = selectors.map((selector) => backends.filter(({ name }) => name === selector.replace(/:\d+$/, '')));
  const asked = named.length > 0 && named.every((found) => found.length > 0) ? [...new Set(named.flat())] : backends;
  const devices = await getDevices(asked);
  // It rejects with each backend's reason.
  if (devices.length === 0) await selectDevice(asked);
  if (selectors.length === 0) return devices;
  return [...new Set(selectors.flatMap((selector) => filterOrThrow(devices, selector)))];
}

/** The first device that a selector names. With none, the one that `CLSDK_DEVICE` names, or the best. */
export async function chooseDevice(backends: readonly Backend[], selector: string | undefined): Promise<Device> {
  return selector ? (await chooseDevices(backends, [selector]))[0]! : selectDevice(backends);
}

export function describeDevice({ id, name }: Device) {
  return { id, name };
}

function filterOrThrow(devices: readonly Device[], selector: string): Device[] {
  const found = filterDevices(devices, selector);
  if (found.length > 0) return found;
  const known = devices.map((device) => `${device.id} (${device.name})`).join(', ');
  throw new ComputeError('NO_DEVICE', `No device matches '${selector}' among ${known}. See clsdk devices.`);
}

async function loadBackend(path: string): Promise<Backend> {
  let backend: Backend | undefined;
  try {
    const { default: exported } = await import(pathToFileURL(path).href);
    backend = await (typeof exported === 'function' ? exported() : exported);
  } catch (cause) {
    throw usage(`Cannot load the backend ${path}: ${(cause as Error).message}`, cause);
  }
  if (typeof backend?.platforms === 'function') return backend;
  throw usage(`The default export of ${path} must be a backend, or a function that returns one.`);
}
