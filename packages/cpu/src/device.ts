import type { DeviceInfo } from '@sdk/core/backend';
import { MOST_PAGES, PAGE } from './layout.js';

export const MOST_WORK_GROUP_SIZE = 1024;
export const FEATURES: DeviceInfo['features'] = new Set([
  'fp64',
  'images',
  'int64-atomics',
  'float-subnormals',
  'float-inf-nan',
  'printf',
  'bounds-checks',
  'abort',
]);

/** What a context keeps for its commands and its threads' own memory. */
const RESERVE = 64 * 2 ** 20;

/** A kernel can be stopped only by ending its thread, so not without `workers`. */
export function describeDevice(name: string, threads: number, workers: boolean): DeviceInfo {
  const memory = MOST_PAGES * PAGE - RESERVE;
  return {
    name,
    vendor: '@sdk/cpu',
    type: 'cpu',
    driverVersion: 'WebAssembly',
    software: true,
    features: new Set([...FEATURES].filter((feature) => workers || feature !== 'abort')),
    limits: {
      computeUnits: threads,
      globalMemory: memory,
      maxBufferSize: memory,
      localMemory: 2 ** 20,
      maxConstantBufferSize: memory,
      maxWorkGroupSize: MOST_WORK_GROUP_SIZE,
      maxWorkItemSizes: [MOST_WORK_GROUP_SIZE, MOST_WORK_GROUP_SIZE, MOST_WORK_GROUP_SIZE],
      subBufferAlignment: 128,
      maxImage2dSize: [16384, 16384],
      maxImage3dSize: [2048, 2048, 2048],
      maxImageArraySize: 2048,
      maxImageBufferSize: 2 ** 27,
    },
  };
}
