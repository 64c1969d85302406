import {
  type Binding,
  type DeviceLimits,
  type KernelLimits,
  type LaunchCommand,
  layOutValues,
} from '../backend/index.js';
import type { Handle } from '../context/handle.js';
import type { Resource, Scope } from '../context/resource.js';
import type { Device } from '../devices/discovery.js';
import { ComputeError } from '../errors.js';
import type { DeviceBuffer } from '../memory/buffer.js';
import type { DeviceImage } from '../memory/image.js';
import type { LocalMemory } from '../memory/local.js';
import type { Sampler } from '../memory/sampler.js';
import type { Kernel } from '../program/program.js';
import { checkArray, invalid } from '../validation.js';
import { createEncoder, type Encoder, refusalError, type Value } from '../values/encoding.js';
import { type Binder, createBinder } from './bindings.js';
import { isSameRange, type Range, type RangeOptions, readRange } from './range.js';

export type Argument = Value | DeviceBuffer | DeviceImage | Sampler | LocalMemory | null;

/**
 * Turns launches of one kernel on one device into commands. This is the hot path: what can be worked out from the
 * signature is, once, and a launch shares the arrays of the one before it wherever they are equal.
 */
export class Launcher {
  /** What the last command that `encode` made keeps alive. */
  uses: readonly Handle[];
  #bindings: readonly Binding[];
  #range: Range | undefined;
  readonly #kernel: Kernel;
  readonly #kernelLimits: KernelLimits;
  readonly #deviceLimits: DeviceLimits;
  readonly #values: { index: number; offset: number; encode: Encoder; what: string }[] = [];
  readonly #bound: { index: number; bind: Binder }[] = [];
  readonly #valuesSize: number;

  constructor(kernel: Kernel, device: Device) {
    this.#kernel = kernel;
    this.#kernelLimits = kernel.limits(device);
    this.#deviceLimits = device.limits;
    const { offsets, size } = layOutValues(kernel.params);
    this.#valuesSize = size;
    kernel.params.forEach((parameter, index) => {
      const what = `Parameter '${parameter.name}' (${parameter.type}) of kernel ${kernel.name}`;
      if (parameter.kind === 'value' && parameter.layout.size > 0) {
        this.#values.push({ index, offset: offsets[index]!, encode: createEncoder(parameter.layout), what });
      } else {
        this.#bound.push({ index, bind: createBinder(parameter, device.limits, what) });
      }
    });
    this.#bindings = kernel.params.map(() => null);
    this.#checkLocalMemory(this.#bindings);
    // A slot for each bound argument and one more. The kernel fills those that have no resource.
    this.uses = [...this.#bound, undefined].map(() => kernel.handle);
  }

  /** Checks a launch. An empty range gives no command. */
  encode(args: readonly Argument[], options: RangeOptions, scope: Scope): LaunchCommand | undefined {
    const kernel = this.#kernel;
    if (!Array.isArray(args) || args.length !== kernel.params.length) throw wrongCount(kernel, args);
    if (!this.#range || !isSameRange(this.#range, options)) {
      this.#range = readRange(options, kernel, this.#kernelLimits.maxWorkGroupSize, this.#deviceLimits);
    }
    const { dimensions, global, local, offset, empty } = this.#range;

    const valuesAt = reserve(this.#valuesSize);
    const { bytes: values, view } = slab;
    for (let position = 0; position < this.#values.length; position++) {
      const value = this.#values[position]!;
      const refusal = value.encode(view, valuesAt + value.offset, args[value.index]);
      if (refusal) throw refusalError(value.what, refusal);
    }
    const bindings = this.#bind(args, scope);
    if (empty) return undefined;
    return { kind: 'launch', kernel: kernel.object, dimensions, global, local, offset, bindings, values, valuesAt };
  }

  #bind(args: readonly Argument[], scope: Scope): readonly Binding[] {
    let bindings: Binding[] | undefined;
    let uses: Handle[] | undefined;
    for (let slot = 0; slot < this.#bound.length; slot++) {
      const { index, bind } = this.#bound[slot]!;
      const argument = args[index];
      const binding = bind(argument, scope);
      const handle = (argument as Partial<Resource> | null)?.handle ?? this.#kernel.handle;
      if (binding === this.#bindings[index] && handle === this.uses[slot]) continue;
      bindings ??= this.#bindings.slice();
      uses ??= this.uses.slice();
      bindings[index] = binding;
      uses[slot] = handle;
    }
    if (bindings && uses) {
      this.#checkLocalMemory(bindings);
      this.#bindings = bindings;
      this.uses = uses;
    }
    return this.#bindings;
  }

  #checkLocalMemory(bindings: readonly Binding[]): void {
    const declared = this.#kernelLimits.localMemory;
    let total = declared;
    for (const binding of bindings) if (typeof binding === 'number') total += binding;
    if (total <= this.#deviceLimits.localMemory) return;
    throw new ComputeError(
      'OUT_OF_MEMORY',
      `Kernel ${this.#kernel.name} needs ${total} bytes of local memory (${declared} for its variables and ` +
        `${total - declared} for arguments), over the device's localMemory of ${this.#deviceLimits.localMemory}.`,
    );
  }
}

function wrongCount({ name, params }: Kernel, args: readonly Argument[]): ComputeError {
  const list = params.map((parameter) => `${parameter.type} ${parameter.name}`).join(', ');
  checkArray(args, `The arguments of kernel ${name}`, `values for (${list})`);
  return invalid(`Kernel ${name}(${list}) takes ${params.length} arguments, but got ${args.length}.`);
}

const SLAB_SIZE = 16384;

/** Launches take their blocks of values from it in turn. It is never reused, so it is collected with the last of them. */
let slab = createSlab(0);

function createSlab(size: number) {
  const bytes = new Uint8Array(size);
  return { bytes, view: new DataView(bytes.buffer), used: 0 };
}

function reserve(size: number): number {
  if (slab.used + size > slab.bytes.length) slab = createSlab(Math.max(size, SLAB_SIZE));
  slab.used += size;
  return slab.used - size;
}
