import { selectDevice } from '@sdk/core';
import { offerSwiftShader } from '../scripts/system.js';

offerSwiftShader();

// Imported on demand, so that a command for one backend needs no other to be built.
const BACKENDS = {
  cpu: async (options) => (await import('@sdk/cpu')).cpu(options),
  scalar: async (options) => (await import('@sdk/cpu')).cpu({ ...options, simd: false }),
  checked: async (options) => (await import('@sdk/cpu')).cpu({ ...options, checked: true }),
  opencl: async () => (await import('@sdk/opencl')).opencl(),
  webgpu: async () => (await import('@sdk/webgpu')).webgpu(),
};

export const DEVICE_NAMES = Object.keys(BACKENDS);

/** One device for each backend. */
export const TOOL_DEVICES = DEVICE_NAMES.filter((name) => name !== 'scalar' && name !== 'checked');

export function openBackend(name, options) {
  if (!(name in BACKENDS)) throw new Error(`Unknown device '${name}'. Choose from ${DEVICE_NAMES.join(', ')}.`);
  return BACKENDS[name](options);
}

/** The best device of a backend. A backend that has none is an error, never a reason to skip. */
export async function openDevice(name, options) {
  return selectDevice([await openBackend(name, options)]);
}
