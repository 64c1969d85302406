import { type Backend, type BackendPlatform, ComputeError } from '@sdk/core/backend';
import { coreCount, processorName, sharesMemory } from '#host';
import { type CheckOptions, readCheckOptions } from './check/options.js';
import { describeDevice } from './device.js';
import { createContext } from './runtime/context.js';

export { type CheckReport, type Finding, type FindingKind, formatSteps, type Step } from './check/report.js';
export type { CheckOptions };

export interface CpuOptions {
  /** Worker threads for each context. The default is one for each core. */
  readonly threads?: number;
  /** `false` runs one work-item at a time: slower, and a check on the SIMD path. */
  readonly simd?: boolean;
  /** How many devices to offer, for trying contexts of several. They share the same threads. */
  readonly devices?: number;
  /** Also finds races, uninitialised values and more. It runs one work-item at a time, whatever `threads` and `simd` say. */
  readonly checked?: boolean | CheckOptions;
}

const MOST = 256;

/** The backend that needs no driver: it compiles OpenCL C to WebAssembly SIMD and runs it on worker threads. */
export function cpu(options: CpuOptions = {}): Backend {
  const { threads = Math.min(coreCount(), MOST), simd = true, devices = 1, checked = false, ...unknown } = options;
  for (const name of Object.keys(unknown))
    throw new ComputeError(
      'INVALID_ARGUMENT',
      `cpu() has no option "${name}". It takes threads, simd, devices and checked.`,
    );
  for (const [name, count] of Object.entries({ threads, devices }))
    if (!Number.isInteger(count) || count < 1 || count > MOST)
      throw new ComputeError('INVALID_ARGUMENT', `cpu(): ${name} is ${count}. Give a whole number from 1 to ${MOST}.`);

  const checking = checked ? readCheckOptions(checked) : undefined;
  const settings = { threads: checking || !sharesMemory ? 1 : threads, simd: simd && !checking, checking };

  const describe = (): BackendPlatform => {
    const name = `WebAssembly ${checking ? 'checked' : simd ? 'SIMD' : 'scalar'} on ${processorName()}`;
    return {
      name: 'CPU reference backend',
      vendor: '@sdk/cpu',
      version: 'OpenCL 1.2',
      devices: Array.from({ length: devices }, () => describeDevice(name, settings.threads, sharesMemory)),
      createContext: async (chosen) => createContext({ ...settings, deviceCount: chosen.length }),
    };
  };
  return { name: 'cpu', platforms: async () => [describe()] };
}
