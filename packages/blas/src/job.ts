// A routine under way: its element type, its device's settings, and how it launches a kernel.
import type { DeviceBuffer, Kernel, Queue } from '@sdk/core';
import { type Call, type Defines, defineLibrary, perContext, type Steps, wait } from '@sdk/library';
import { FILES } from './kernels.generated.js';
import type { Complex } from './options.js';
import { type Profile, profileOf } from './settings.js';

export const library = defineLibrary('@sdk/blas', FILES);

export interface ElementType {
  readonly real: 'float' | 'double';
  readonly complex: boolean;
}

type Arguments = Parameters<Queue['launch']>[1];
type Extents = readonly [number, number, number?];

/** Any other kernel has a file of its own name. */
const SHARED_FILES: Record<string, string> = {
  pack_left: 'gemm_panels.cl',
  pack_right: 'gemm_panels.cl',
  split: 'gemm_tensor.cl',
  gather_sums: 'symmetric_vector.cl',
};

export interface Job {
  readonly queue: Queue;
  readonly type: ElementType;
  /** The bytes of an element. */
  readonly size: number;
  readonly profile: Profile;
  /** Room for `length` elements. A name gives the same memory again if it is enough, so a recursion takes little. */
  scratch(name: string, length: number): DeviceBuffer;
  scalar(value: Complex): number | Complex;
  /**
   * Launches enough groups of `local` to cover `items`. A kernel is found soonest if `macros` is an object that has been
   * seen before, and its `flags` must always come in one order.
   */
  launch(name: string, macros: Defines, flags: Defines, args: Arguments, items: Extents, local: Extents): Steps;
}

export const ZERO: Complex = [0, 0];
export const ONE: Complex = [1, 0];
export const equals = (value: Complex, real: number) => value[0] === real && value[1] === 0;
export const divideUp = (value: number, by: number) => Math.ceil(value / by);
export const roundUp = (value: number, to: number) => divideUp(value, to) * to;

const kernels = perContext(() => new WeakMap<Defines, Map<string, Kernel>>());

export function createJob(call: Call, type: ElementType): Job {
  const { queue } = call;
  const size = (type.real === 'float' ? 4 : 8) * (type.complex ? 2 : 1);
  let held: Map<string, DeviceBuffer> | undefined;
  return {
    queue,
    type,
    size,
    profile: profileOf(queue),
    scratch(name, length) {
      held ??= new Map();
      if ((held.get(name)?.byteLength ?? -1) < length * size) held.set(name, call.scratch(length * size));
      return held.get(name)!;
    },
    scalar: (value) => (type.complex ? value : value[0]),
    *launch(name, macros, flags, args, items, [width, height]) {
      const range = {
        global: [roundUp(items[0], width), roundUp(items[1], height), items[2] ?? 1],
        local: [width, height, 1],
      };
      const known = kernels(queue.context);
      let key = name + size + +type.complex;
      for (const flag in flags) key += `,${flags[flag]}`;
      let kernel = known.get(macros)?.get(key);
      if (!kernel) {
        const file = (SHARED_FILES[name] ?? `${name}.cl`) as keyof typeof FILES;
        const defines = { REAL: type.real, COMPLEX: type.complex, ...macros, ...flags };
        kernel = (yield* wait(library.program(queue, file, defines))).kernel(name);
        known.set(macros, (known.get(macros) ?? new Map()).set(key, kernel));
      }
      queue.launch(kernel, args, range);
    },
  };
}
