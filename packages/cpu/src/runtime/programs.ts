import { createPrograms } from '@sdk/compiler/programs';
import { compiler } from '../compile/client.js';
import { FEATURES, MOST_WORK_GROUP_SIZE } from '../device.js';
import { MOST_LANES } from '../variant.js';
import { type Machine, Variants } from './variants.js';

/** It starts the compiler's thread, which loads while the caller gets its source ready. */
export function cpuPrograms(machine: Machine, deviceCount: number) {
  return createPrograms({
    name: '@sdk/cpu',
    target: { features: FEATURES },
    compiler: compiler(),
    createKernel({ program, signature, localMemory }) {
      const preferredWorkGroupMultiple = machine.simd ? MOST_LANES : 1;
      const limits = { maxWorkGroupSize: MOST_WORK_GROUP_SIZE, preferredWorkGroupMultiple, localMemory };
      const variants = new Variants(machine, program, signature.name);
      return { signature, limits: Array(deviceCount).fill(limits), variants, release: () => variants.release() };
    },
  });
}
