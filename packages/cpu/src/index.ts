import { type Backend, type BackendPlatform, ComputeError } from '@sdk/core/backend';
import { coreCount, processorName } from '#host';
import { describeDevice } from './device.js';
import { createContext } from './runtime/context.js';

export interface CpuOptions {
  /** Worker threads for each context. The default is one for each core. */
  readonly threads?: number;
  /** `false` runs one work-item at a time: slower, and a check on the SIMD path. */
  readonly simd?: boolean;
  /** How many devices to offer, for trying contexts of several. They share the same threads. */
  readonly devices?: number;
}

const MOST = 256;

/** The backend that needs no driver: it compiles OpenCL C to WebAssembly SIMD and runs it on worker threads. */
export function cpu(options: CpuOptions = {}): Backend {
  const { threads = Math.min(coreCount(), MOST), simd = true, devices = 1, ...unknown } = options;
  for (const name of Object.keys(unknown))
    throw new ComputeError('INVALID_ARGUMENT', `cpu() has no option "${name}". It takes threads, simd and devices.`);
  for (const [name, count] of Object.entries({ threads, devices }))
    if (!Number.isInteger(count) || count < 1 || count > MOST)
      throw new ComputeError('INVALID_ARGUMENT', `cpu(): ${name} is ${count}. Give a whole number from 1 to ${MOST}.`);

  const describe = (): BackendPlatform => {
    const name = `WebAssembly ${simd ? 'SIMD' : 'scalar'} on ${processorName()}`;
    return {
      name: 'CPU reference backend',
      vendor: '@sdk/cpu',
      version: 'OpenCL 1.2',
      devices: Array.from({ length: devices }, () => describeDevice(name, threads)),
      createContext: async (chosen) => createContext({ threads, simd, deviceCount: chosen.length }),
    };
  };
  return { name: 'cpu', platforms: async () => [describe()] };
}
