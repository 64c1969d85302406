// The compiled forms of one kernel.
import { newId } from '@sdk/compiler/programs';
import {
  type BackendKernel,
  CHANNEL_ORDERS,
  CHANNEL_TYPES,
  ComputeError,
  type LaunchCommand,
  type SamplerDescription,
  samplerBits,
  type Triple,
} from '@sdk/core/backend';
import type { LaunchFacts, Verdict } from '../bounds/prove.js';
import type { Probes } from '../check/plan.js';
import { compiler } from '../compile/client.js';
import { type LaunchShape, MOST_LANES } from '../variant.js';
import { Family, type Variant } from './family.js';
import type { Heap } from './heap.js';
import { type CpuImage, createBuffer } from './memory.js';
import type { Pool } from './pool.js';
import { widthsOf } from './ranges.js';

export interface CpuKernel extends BackendKernel {
  readonly variants: Variants;
}

export interface Machine {
  readonly heap: Heap;
  readonly pool: Pool;
  readonly simd: boolean;
  /** Present on the checked device. */
  readonly probes: Probes | undefined;
}

const isPowerOfTwo = (size: number) => (size & (size - 1)) === 0;

/** Only powers of two are specialised on, so that a program of many local sizes does not compile for ever. */
export function shapeOf(
  { kernel, bindings, global, offset }: LaunchCommand,
  local: Triple,
  given: boolean,
  { simd, pool }: Machine,
): LaunchShape {
  const settings = kernel.signature.params.map(({ kind }, index) => {
    if (kind === 'sampler') return [samplerBits(bindings[index] as SamplerDescription)];
    if (kind !== 'image') return undefined;
    const { order, type } = (bindings[index] as CpuImage).description.format;
    return [CHANNEL_ORDERS[order].code, CHANNEL_TYPES[type].code];
  });
  return {
    local: given && local.every(isPowerOfTwo) ? local : undefined,
    groupWidths: widthsOf(local, simd),
    tileWidths: widthsOf(global, simd, pool.size),
    wide: global.some((size, dimension) => size + offset[dimension]! > 2 ** 31 - 2 * MOST_LANES),
    settings,
  };
}

export class Variants {
  readonly #machine: Machine;
  readonly #program: number;
  readonly #name: string;
  readonly #byShape = new Map<string, Family>();
  readonly #all: Variant[] = [];
  #released = false;

  constructor(machine: Machine, program: number, name: string) {
    this.#machine = machine;
    this.#program = program;
    this.#name = name;
  }

  get(shape: LaunchShape, facts: LaunchFacts): Family {
    const key = JSON.stringify(shape);
    let family = this.#byShape.get(key);
    if (!family || family.error) {
      family = new Family((basis) => this.#compile(shape, basis), facts);
      this.#byShape.set(key, family);
    }
    return family;
  }

  release(): void {
    this.#released = true;
    for (const { id, constants } of this.#all) {
      constants.release();
      this.#machine.pool.remove(id);
    }
  }

  /** The scalar path is the oracle of the other, so it relies on no proof. */
  async #compile(shape: LaunchShape, basis: Verdict | LaunchFacts): Promise<Variant> {
    const { heap, pool, simd, probes } = this.#machine;
    const { module, ...emitted } = await compiler()(
      'emit',
      this.#program,
      this.#name,
      shape,
      simd ? basis : undefined,
      probes,
    );
    if (this.#released) throw new ComputeError('DISPOSED', 'The program has been disposed.');
    const { constants } = emitted.info;
    const variant = { ...emitted, id: newId(), constants: createBuffer(heap, constants.length, constants) };
    this.#all.push(variant);
    pool.add(variant.id, module);
    return variant;
  }
}
