// Devices for the libraries' tests. Libraries choose kernels by the type of device, so some here pose as GPUs.
import { createContext, selectDevice } from '@sdk/core';
import { afterAll } from 'vitest';
import { openBackend } from './devices.js';

const GPU_LOCAL_MEMORY = 48 * 1024;

function asGpu(backend) {
  const disguise = (platform) => {
    const devices = platform.devices.map((device) => {
      const localMemory = Math.min(device.limits.localMemory, GPU_LOCAL_MEMORY);
      return { ...device, type: 'gpu', limits: { ...device.limits, localMemory } };
    });
    const own = (device) => platform.devices[devices.indexOf(device)];
    return { ...platform, devices, createContext: (chosen) => platform.createContext(chosen.map(own)) };
  };
  return { name: backend.name, platforms: async () => (await backend.platforms()).map(disguise) };
}

/** A queue on a device such as `cpu` or `checked as gpu`. Its context lasts until the file's tests end. */
export async function openQueue(name) {
  const [kind, disguise] = name.split(' as ');
  const backend = await openBackend(kind);
  const context = await createContext(await selectDevice([disguise ? asGpu(backend) : backend]));
  afterAll(() => context.dispose());
  return context.createQueue();
}

export async function openQueues(...names) {
  const queues = [];
  for (const name of names) queues.push([name, await openQueue(name)]);
  return queues;
}

/** Numbers in [0, 1), the same for each seed. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
}
