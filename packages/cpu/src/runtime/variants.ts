// The compiled forms of one kernel.
import type { PrintFormat } from '@sdk/compiler/printf';
import {
  type BackendKernel,
  CHANNEL_ORDERS,
  CHANNEL_TYPES,
  type ComputeError,
  type LaunchCommand,
  type SamplerDescription,
  type Triple,
} from '@sdk/core/backend';
import { compiler, newId } from '../compile/client.js';
import { type LaunchShape, MOST_LANES, type VariantInfo } from '../variant.js';
import type { Heap } from './heap.js';
import { type CpuBuffer, type CpuImage, createBuffer } from './memory.js';
import type { Pool } from './pool.js';
import { rowOf } from './ranges.js';

export interface Variant {
  readonly id: number;
  readonly info: VariantInfo;
  readonly constants: CpuBuffer;
  readonly formats: readonly PrintFormat[];
}

/** `settled` resolves when one of the other two has been set. */
export interface Compilation {
  readonly settled: Promise<void>;
  variant?: Variant;
  error?: ComputeError;
}

export interface CpuKernel extends BackendKernel {
  readonly variants: Variants;
}

export interface Machine {
  readonly heap: Heap;
  readonly pool: Pool;
  readonly simd: boolean;
}

const ADDRESSING = { none: 0, 'clamp-to-edge': 2, clamp: 4, repeat: 6, 'mirrored-repeat': 8 } as const;

const isPowerOfTwo = (size: number) => (size & (size - 1)) === 0;

/** Only powers of two are specialised on, so that a program of many local sizes does not compile for ever. */
export function shapeOf(
  { kernel, bindings, global, offset }: LaunchCommand,
  local: Triple,
  given: boolean,
  simd: boolean,
): LaunchShape {
  const settings = kernel.signature.params.map(({ kind }, index) => {
    if (kind === 'sampler') {
      const { normalized, addressing, filter } = bindings[index] as SamplerDescription;
      return [Number(normalized) + ADDRESSING[addressing] + (filter === 'linear' ? 0x20 : 0x10)];
    }
    if (kind !== 'image') return undefined;
    const { order, type } = (bindings[index] as CpuImage).description.format;
    return [CHANNEL_ORDERS[order].code, CHANNEL_TYPES[type].code];
  });
  return {
    local: given && local.every(isPowerOfTwo) ? local : undefined,
    groupRow: rowOf(local, simd),
    tileRow: rowOf(global, simd),
    wide: global.some((size, dimension) => size + offset[dimension]! > 2 ** 31 - 2 * MOST_LANES),
    settings,
  };
}

export class Variants {
  readonly #machine: Machine;
  readonly #program: number;
  readonly #name: string;
  readonly #byShape = new Map<string, Compilation>();
  #released = false;

  constructor(machine: Machine, program: number, name: string) {
    this.#machine = machine;
    this.#program = program;
    this.#name = name;
  }

  get(shape: LaunchShape): Compilation {
    const key = JSON.stringify(shape);
    const known = this.#byShape.get(key);
    if (known) return known;
    const { heap, pool } = this.#machine;
    const compilation: Compilation = {
      settled: compiler()('emit', this.#program, this.#name, shape)
        .then(({ module, info, formats }) => {
          if (this.#released) return;
          const id = newId();
          compilation.variant = {
            id,
            info,
            formats,
            constants: createBuffer(heap, info.constants.length, info.constants),
          };
          pool.add(id, module);
        })
        .catch((error: ComputeError) => {
          compilation.error = error;
          this.#byShape.delete(key);
        }),
    };
    this.#byShape.set(key, compilation);
    return compilation;
  }

  release(): void {
    this.#released = true;
    for (const { variant } of this.#byShape.values()) {
      variant?.constants.release();
      if (variant) this.#machine.pool.remove(variant.id);
    }
  }
}
